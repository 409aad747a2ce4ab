// The presenter's bar: back and next, a clicker's keys, and the room.

const TALLY_EVERY_MS = 700;
const JUST_OPENED = "causal-demo:just-opened";
const ENDED = "That room is no longer open.";
const MOVES = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, " ": 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };

// Whether the focused element has its own use for this key.
function keeps(target, key) {
  if (target.matches("select, textarea")) return true;
  if (target.matches("input")) return !key.startsWith("Page");
  return key === " " && target.matches("button");
}

function addressWith(name, value) {
  const url = new URL(location.href);
  if (value) url.searchParams.set(name, value);
  else url.searchParams.delete(name);
  return url;
}

// The page loads afresh, so that its connection carries the new cookies.
async function openRoom({ alphabet, codeLength }, complain) {
  const draws = crypto.getRandomValues(new Uint32Array(codeLength));
  const room = [...draws].map((draw) => alphabet[draw % alphabet.length]).join("");
  const { status, body } = await callRoom("POST", "open", { room });
  if (status === 409) return openRoom({ alphabet, codeLength }, complain);
  if (status !== 200) return complain(body.message);
  sessionStorage.setItem(JUST_OPENED, room);
  location.replace(addressWith("room", room));
}

function warningOf({ warning, command }) {
  return warning && make("p", { className: "warning", role: "alert" }, `${warning} `, command && make("code", {}, command));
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

// The button that shows the invitation, and the loop that asks for the tally.
function roomCorner(room, opener, say, signal) {
  const [joined, brief] = [make("p", { className: "joined", role: "status" }), make("span", {})];
  const lobby = lobbyOf(room, joined);
  const button = make("button", { onclick: () => lobby.showModal() }, `Room ${room.code}`, brief);
  const reminder = make("div", { className: "reminder" }, warningOf(room) || room.link);
  let lastStatus;
  (async function listen() {
    const { status, body } = await callRoom("GET", "tally", { room: room.code });
    if (signal.aborted) return;
    if (status === 404 || status === 403) {
      lobby.close();
      button.replaceWith(opener);
      return say(ENDED);
    }
    if (status !== lastStatus) say(status === 200 ? reminder : body.message);
    lastStatus = status;
    if (status === 200) {
      const count = `${body.members} joined`;
      if (joined.textContent !== count) [joined.textContent, brief.textContent] = [count, ` · ${count}`];
      window.dispatchEvent(new CustomEvent("causal-demo:tally", { detail: body }));
    }
    setTimeout(listen, TALLY_EVERY_MS);
  })();
  return [button, lobby];
}

function build(root, data) {
  const stop = new AbortController();
  const last = data.labels.length;
  let place = data.place;

  const note = make("div", { className: "note" }, data.ended && ENDED);
  const say = (words) => note.replaceChildren(words);
  const where = make("span", { className: "where", role: "status" });
  const back = make("button", { onclick: () => go(place - 1) }, "Back");
  const next = make("button", { className: "primary", onclick: () => go(place < last ? place + 1 : data.question) });
  const sequel = make("a", { className: "sequel" });
  const links = make("div", { popover: "auto" });
  const menu = make("button", { popoverTargetElement: links }, "Menu");
  const opener = make("button", { onclick: () => openRoom(data, say) }, "Open a room");
  let corner = [opener];
  if (data.guest) corner = [make("a", { href: data.guest }, "Back to the room")];
  if (data.room) corner = roomCorner(data.room, opener, say, stop.signal);
  const bar = make("nav", { className: "bar", ariaLabel: "Presentation" }, menu, links, ...corner, note, sequel, where, back, next);
  root.append(bar);
  const lobby = bar.querySelector("dialog");
  if (lobby && sessionStorage.getItem(JUST_OPENED)) lobby.showModal();
  sessionStorage.removeItem(JUST_OPENED);

  function mark() {
    where.textContent = `${place} of ${last} · ${data.labels[place - 1]}`;
    sequel.hidden = !data.sequel || place <= data.question + 1;
    back.ariaDisabled = place === 1;
    next.textContent = place === last ? "Ask again" : place === data.question ? "Reveal" : "Next";
    streamlit.replaceAddress(addressWith("step", place));
  }

  function go(wanted) {
    if (wanted < 1 || wanted > last) return;
    // A number that is still being typed counts, and one that cannot be read holds the step.
    if (!window.dispatchEvent(new Event("causal-demo:moving-on", { cancelable: true }))) return;
    if (document.activeElement !== root.host) document.activeElement?.shadowRoot?.activeElement?.blur();
    links.hidePopover();
    place = wanted;
    mark();
    root.send("step", place);
  }

  function onKey(event) {
    const [target] = event.composedPath();
    if (event.key === "Escape" && target.matches("input")) target.blur();
    const move = MOVES[event.key];
    if (!move || event.altKey || event.ctrlKey || event.metaKey || keeps(target, event.key)) return;
    event.preventDefault();
    // A key held down must not run through the reveal.
    if (event.repeat) return;
    if (lobby?.open) lobby.close();
    else go(place + (event.shiftKey && event.key === " " ? -1 : move));
  }

  function fit() {
    const scale = Math.min(innerWidth / 1280, innerHeight / 720);
    document.documentElement.style.setProperty("--fit", innerWidth > 860 ? Math.max(scale, 0.6) : 1);
  }

  window.addEventListener("keydown", onKey, { signal: stop.signal, capture: true });
  window.addEventListener("resize", fit, { signal: stop.signal });
  fit();
  mark();
  return {
    update(latest) {
      links.replaceChildren(...latest.menu.map(([words, href]) => make("a", { href }, words)));
      if (latest.sequel) [sequel.textContent, sequel.href] = latest.sequel;
    },
    remove() {
      stop.abort();
      bar.remove();
      root.bar = null;
    },
  };
}

export default function ({ data, parentElement: root, setStateValue }) {
  root.send = setStateValue;
  root.bar ??= build(root, data);
  root.bar.update(data);
  return root.bar.remove;
}
