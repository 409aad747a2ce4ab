// The room's corner of the bar: opening a room, inviting to it, and leading it from this tab.

const TALLY_EVERY_MS = 700;
const ENDED = "That room is no longer open.";

function addressWith(name, value) {
  const url = new URL(location.href);
  if (value) url.searchParams.set(name, value);
  else url.searchParams.delete(name);
  return url;
}

const warningWith = (words, remedy) => make("p", { className: "warning", role: "alert" }, `${words} `, remedy);
const warningOf = ({ warning, command }) => warning && warningWith(warning, command && make("code", {}, command));

function whyNoCookie() {
  if (window.top === window) return warningWith("A room needs cookies, and this browser or host drops them. Vote by hand.");
  const ownTab = make("a", { href: location.href, target: "_blank" }, "Open the slides in their own tab");
  return warningWith("A room needs cookies, which this frame is refused.", ownTab);
}

// The page loads afresh, so that its connection carries the new cookies.
async function openRoom({ alphabet, codeLength }, say) {
  const draws = crypto.getRandomValues(new Uint32Array(codeLength));
  const room = [...draws].map((draw) => alphabet[draw % alphabet.length]).join("");
  const { status, body } = await callRoom("POST", "open", { room });
  if (status === 409) return openRoom({ alphabet, codeLength }, say);
  if (status !== 200) return say(body.message);
  if ((await callRoom("GET", "tally", { room })).status === 403) return say(whyNoCookie());
  location.replace(addressWith("room", room));
}

function lobbyOf(room, joined) {
  const lobby = make("dialog", { className: "lobby", ariaLabel: "Join the room" });
  const start = make("button", { className: "primary", autofocus: true, onclick: () => lobby.close() }, "Continue");
  const end = make("button", {}, "Close the room");
  end.onclick = async () => {
    if (!confirm("Close the room? Its votes will be lost.")) return;
    await callRoom("POST", "close", { room: room.code });
    location.replace(addressWith("room", null));
  };
  const words = make(
    "div",
    {},
    make("h2", {}, "Join on your phone"),
    make("p", {}, "Scan the code, or open"),
    make("p", { className: "link" }, room.link),
    make("p", {}, "Room ", make("b", { className: "code" }, room.code)),
    joined,
    warningOf(room),
    make("p", { className: "actions" }, start, end),
  );
  lobby.append(make("img", { src: room.qr, alt: `QR code for ${room.link}` }), words);
  return lobby;
}

// The presenter is taken for a guest where a host passes cookies to the room but not to the slides.
function guestCorner({ code, link }, opener, say) {
  const back = make("a", { href: link }, "Back to the room");
  callRoom("GET", "tally", { room: code }).then(async ({ status, body }) => {
    if (status !== 200 || body.place) return;
    await callRoom("POST", "close", { room: code });
    streamlit.replaceAddress(addressWith("room", null));
    back.replaceWith(opener);
    say(warningWith("A room needs cookies, and this host hides them from the slides. Vote by hand."));
  });
  return [back];
}

// The button that shows the invitation, and the loop that asks for the tally.
// `currentScreen` gives the server's name for this tab, which a new connection may change.
function hostCorner(room, currentScreen, opener, say, signal) {
  const [joined, brief] = [make("p", { className: "joined", role: "status" }), make("span", {})];
  const lobby = lobbyOf(room, joined);
  const button = make("button", { onclick: () => lobby.showModal() }, `Room ${room.code}`, brief);
  const reminder = make("div", { className: "reminder" }, warningOf(room) || room.link);
  let known; // The name under which this tab last asked to lead.
  let insists = false;
  let votes = {};
  let said;
  const takeOver = make("button", { onclick: () => (insists = true) }, "Lead from here");
  const aside = warningWith("Phones do not follow this tab.", takeOver);
  const announce = (detail) => window.dispatchEvent(new CustomEvent("causal-demo:tally", { detail }));

  async function ask() {
    const screen = currentScreen();
    // A tab asks once, as it opens. So one that looks ahead takes nothing when the projector reloads.
    const insist = insists || Boolean(votes.leads && screen !== known);
    if (known && !insist) return callRoom("GET", "tally", { room: room.code, screen });
    const answer = await callRoom("POST", "lead", { room: room.code, screen, insist });
    if (answer.status === 200) [known, insists] = [screen, false];
    return answer;
  }

  async function listen() {
    const { status, body } = await ask();
    if (signal.aborted) return;
    if (status === 404 || status === 403) {
      lobby.close();
      button.replaceWith(opener);
      streamlit.replaceAddress(addressWith("room", null));
      announce({ leads: false });
      return say(ENDED);
    }
    const isCutOff = status !== 200;
    if (!isCutOff) votes = body;
    if (body.isNew && !lobby.open) lobby.showModal();
    const words = isCutOff ? body.message : votes.leads ? reminder : aside;
    if (words !== said) say((said = words));
    const count = isCutOff ? "no connection" : `${votes.members} joined`;
    if (joined.textContent !== count) [joined.textContent, brief.textContent] = [count, ` · ${count}`];
    lobby.classList.toggle("cut-off", isCutOff);
    announce({ ...votes, isCutOff });
    setTimeout(listen, TALLY_EVERY_MS);
  }

  function leave() {
    callRoom("POST", "leave", { room: room.code, screen: known }, { keepalive: true });
    // The browser's Back button may bring this page to life again.
    [known, votes] = [undefined, {}];
  }

  window.addEventListener("pagehide", leave, { signal });
  signal.addEventListener("abort", leave);
  streamlit.replaceAddress(addressWith("room", room.code));
  listen();
  return [button, lobby];
}

function roomCorner(data, currentScreen, say, signal) {
  const opener = make("button", { onclick: () => openRoom(data, say) }, "Open a room");
  if (data.room) return hostCorner(data.room, currentScreen, opener, say, signal);
  if (data.guest) return guestCorner(data.guest, opener, say);
  if (data.ended) say(ENDED);
  return [opener];
}
