// The presenter's bar: the menu, back and next. clicker.js and room_corner.js come before it.

const ASK_AGAIN_MS = 1_000;

function menuOf(signal) {
  const links = make("div", { className: "links" });
  const menu = make("button", { onclick: () => showMenu(links.hidden) }, "Menu");
  function showMenu(isOpen) {
    links.hidden = !isOpen;
    menu.setAttribute("aria-expanded", isOpen);
  }
  const isOutside = (event) => !event.composedPath().some((node) => node === menu || node === links);
  window.addEventListener("pointerdown", (event) => isOutside(event) && showMenu(false), { signal });
  window.addEventListener("keydown", (event) => event.key === "Escape" && showMenu(false), { signal });
  showMenu(false);
  return { menu, links, showMenu };
}

function fit() {
  const scale = Math.min(innerWidth / 1280, innerHeight / 720);
  document.documentElement.style.setProperty("--fit", innerWidth > 860 ? Math.max(scale, 0.6) : 1);
}

// The bar names the step that the server drew, `data.place`. Presses add up in `wanted`, which is
// asked for until it is drawn: a request is lost while the connection is down.
function build(root, data) {
  const stop = new AbortController();
  const last = data.labels.length;
  let wanted = data.place;
  let timer;

  const note = make("div", { className: "note" });
  const delay = make("span", { className: "delay", role: "status" });
  const where = make("span", { className: "where", role: "status" });
  const back = make("button", { onclick: () => go(wanted - 1) }, "Back");
  const next = make("button", { className: "primary", onclick: () => go(data.place < last ? wanted + 1 : data.question) });
  const sequel = make("a", { className: "sequel" });
  const { menu, links, showMenu } = menuOf(stop.signal);
  const corner = roomCorner(data, () => data.screen, (words) => note.replaceChildren(words), stop.signal);
  const parts = [menu, links, ...corner, note, sequel, delay, where, back, next];
  const bar = root.appendChild(make("nav", { className: "bar", ariaLabel: "Presentation" }, ...parts));
  const lobby = bar.querySelector("dialog");

  function mark() {
    const { place, labels, question } = data;
    where.textContent = `${place} of ${last} · ${labels[place - 1]}`;
    sequel.hidden = !data.sequel || place <= question + 1;
    back.ariaDisabled = place === 1;
    next.textContent = place === last ? "Ask again" : place === question ? "Reveal" : "Next";
    if (place === wanted) delay.textContent = "";
    streamlit.replaceAddress(addressWith("step", wanted));
  }

  function keepAsking() {
    if (wanted === data.place) return;
    delay.textContent = `Waiting for step ${wanted}…`;
    if (streamlit.isConnected() && !streamlit.isRunning()) root.send("step", wanted);
  }

  function go(place) {
    if (place < 1 || place > last) return;
    // A number that is still being typed counts, and one that cannot be read holds the step.
    if (!window.dispatchEvent(new Event("causal-demo:moving-on", { cancelable: true }))) return;
    if (document.activeElement !== root.host) document.activeElement?.shadowRoot?.activeElement?.blur();
    showMenu(false);
    wanted = place;
    mark();
    root.send("step", wanted);
    clearInterval(timer);
    timer = setInterval(keepAsking, ASK_AGAIN_MS);
  }

  listenToClicker((move) => (lobby?.open ? lobby.close() : go(wanted + move)), stop.signal);
  window.addEventListener("resize", fit, { signal: stop.signal });
  fit();
  return {
    update(latest) {
      data = latest;
      links.replaceChildren(...data.menu.map(([words, href]) => make("a", { href }, words)));
      if (data.sequel) [sequel.textContent, sequel.href] = data.sequel;
      mark();
    },
    remove() {
      stop.abort();
      clearInterval(timer);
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
