// A member's page. It asks the room for news every two seconds, and redraws only on a change.

const ASK_EVERY_MS = 2000;
const room = new URLSearchParams(location.search).get("room");
const [main, status] = ["main", "#status"].map((selector) => document.querySelector(selector));
let view = null;
let place = null; // For the presenter alone: the way back to the slides.
let offline = false;
let timer;

const say = (words = "") => (status.textContent = words);
const marked = (text) => make("p", {}, ...text.split("**").map((part, i) => (i % 2 ? make("b", {}, part) : part)));

function askForCode(message) {
  view = null;
  const code = make("input", { id: "room", name: "room", required: true, autocomplete: "off", value: room ?? "" });
  Object.assign(code, { autocapitalize: "characters", spellcheck: false });
  const label = make("label", { htmlFor: "room" }, "The code on the big screen");
  const form = make("form", {}, label, code, make("button", { className: "primary" }, "Join"));
  redraw(main, make("h1", {}, "Join a room"), message && make("p", { role: "alert" }, message), form);
  say();
}

function standing({ question, answer, own, closed }) {
  if (answer) {
    if (own === null) return "You did not vote on this one.";
    return answer.right.includes(own) ? "You were right." : "Not this time.";
  }
  if (!question) return view.explore ? "" : "You are in. A question is coming.";
  if (closed) return "Voting has closed.";
  return own === null ? "Pick one. Votes are anonymous." : "Your vote is in. You can change it until the reveal.";
}

function draw(latest) {
  if (view && latest.version < view.version) return;
  if (latest.version !== view?.version) scrollTo(0, 0);
  view = latest;
  const { label, title, words = [], question, own, tally, closed, explore } = view;
  redraw(
    main,
    make("p", { className: "kicker" }, `Room ${room}`, label && ` · ${label}`),
    make("h1", {}, title ?? "Welcome"),
    ...words.map(marked),
    question && choiceList(view, { own, tally, onPick: closed ? null : vote }),
    explore && make("a", { className: "primary", href: explore }, "Explore this world yourself"),
    place && make("a", { href: place }, "You opened this room. Back to your slides"),
  );
  say(standing(view));
}

async function vote(choice) {
  const { status, body } = await callRoom("POST", "vote", { room, poll: view.poll, choice });
  if (status === 200) draw(body);
  else say(status ? body.message : "Your vote did not get through. Tap it again.");
}

async function listen() {
  clearTimeout(timer);
  if (document.hidden) return;
  const { status, body } = await (view
    ? callRoom("GET", "view", { room, seen: view.version })
    : callRoom("POST", "join", { room }));
  if (status >= 400) {
    document.removeEventListener("visibilitychange", listen);
    return askForCode(view && status === 404 ? "This room has ended. Thank you for taking part." : body.message);
  }
  if (status === 200) {
    place ??= body.place;
    draw(body);
  } else if (status === 0) say(`${body.message} Still trying.`);
  else if (offline) say(standing(view));
  offline = status === 0;
  clearTimeout(timer);
  timer = setTimeout(listen, ASK_EVERY_MS);
}

if (room) {
  document.addEventListener("visibilitychange", listen);
  listen();
} else askForCode();
