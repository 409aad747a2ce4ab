// The ballot on the projector. In a room it follows the votes that room_corner.js hears of.

export default function ({ data: { step, room, votes, place }, parentElement: root }) {
  const ballot = root.querySelector(".ballot") ?? root.appendChild(make("div", { className: "ballot" }));
  // With no room, whoever is at the keyboard may commit to a guess.
  const world = new URLSearchParams(location.search);
  world.delete("step");
  const guessKey = `guess:${location.pathname}?${world}`;
  let drawn;

  function footer({ tally, members, closed, isCutOff }) {
    const count = make("b", { role: "status" }, `${total(tally)} of ${members} voted`);
    if (step.answer) return make("div", { className: "turnout" }, count);
    if (isCutOff) return make("div", { className: "turnout" }, make("p", {}, count, "No connection to the room."));
    if (!closed) {
      const qr = make("img", { src: room.qr, alt: `QR code for ${room.link}` });
      return make("div", { className: "turnout" }, qr, make("p", {}, count, `Scan to join room ${room.code}`));
    }
    const again = make("button", {}, "Vote again");
    again.onclick = async () => {
      const { status, body } = await callRoom("POST", "again", { room: room.code });
      if (status === 200) draw({ ...body, leads: true });
    };
    return make("div", { className: "turnout" }, make("p", {}, count, "Voting has closed."), again);
  }

  function draw(latest) {
    const own = shelf.get(guessKey);
    const isLive = Boolean(room && latest?.leads);
    const wanted = JSON.stringify(isLive ? latest : own);
    if (wanted === drawn) return;
    drawn = wanted;
    if (isLive) return redraw(ballot, choiceList(step, latest), footer(latest));
    const onPick = (choice) => {
      shelf.put(guessKey, choice);
      draw();
    };
    redraw(ballot, choiceList(step, { own, onPick: step.answer ? null : onPick }));
  }

  // A tally that arrives late, or early, belongs to another step.
  const hear = ({ detail }) => (!detail.leads || detail.place === place) && draw(detail);
  root.stopHearing?.();
  window.addEventListener("causal-demo:tally", hear);
  root.stopHearing = () => window.removeEventListener("causal-demo:tally", hear);
  draw(votes);
  return root.stopHearing;
}
