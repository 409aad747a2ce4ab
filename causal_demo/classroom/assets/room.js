// What the projector and the phones share: calls to the room, and the list of choices.

// A line may break between a sign and a currency symbol, and turn a loss into a gain.
const SIGN = /[+−](?=\p{Sc})/gu;

function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean).map((child) => child.replace?.(SIGN, "$&\u2060") ?? child));
  return node;
}

const counted = (count, noun) => `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
const total = (tally) => tally.reduce((sum, count) => sum + count, 0);

// Resolves to { status, body }. Status 0 means that the room's server did not answer.
async function callRoom(method, action, query, options) {
  // Safari before 16 has no timeout of its own.
  const patience = new AbortController();
  setTimeout(() => patience.abort(), 10_000);
  try {
    const response = await fetch(`api/room/${action}?${new URLSearchParams(query)}`, {
      method,
      headers: { "X-Requested-With": "causal-demo" },
      signal: patience.signal,
      ...options,
    });
    return { status: response.status, body: response.status === 204 ? null : await response.json() };
  } catch {
    return { status: 0, body: { message: "No connection to the server." } };
  }
}

// The choices are buttons if there is an `onPick`. `tally` adds counts, and `answer` the verdict.
function choiceList({ question, answer }, { own, tally, onPick }) {
  const votes = tally ? total(tally) : 0;
  const { notes } = answer ?? question;
  const rows = question.choices.map((choice, place) => {
    const isRight = Boolean(answer?.right.includes(place));
    const isFavourite = answer && votes > 0 && tally.every((count, other) => other === place || count < tally[place]);
    const tags = [isRight && "✓ Right", own === place && "Your choice", isFavourite && "Most votes"];
    const row = make(
      onPick ? "button" : "div",
      { className: `choice${isRight ? " right" : ""}${own === place ? " own" : ""}` },
      make("span", { className: "letter" }, "ABCDEFGH"[place]),
      make(
        "span",
        { className: "wording" },
        choice,
        notes[place] && make("small", { className: "note" }, notes[place]),
        tags.some(Boolean) && make("small", { className: "tags" }, tags.filter(Boolean).join(" · ")),
      ),
      tally && make("span", { className: "count", title: counted(tally[place], "vote") }, `${tally[place]}`),
    );
    if (tally) row.style.setProperty("--share", votes ? tally[place] / votes : 0);
    if (onPick) {
      row.setAttribute("aria-pressed", own === place);
      row.onclick = () => onPick(place);
    }
    return make("li", {}, row);
  });
  return make("ol", { className: "choices" }, ...rows);
}

// Redraws `parent`, and leaves the keyboard on the choice that it was on.
function redraw(parent, ...children) {
  const choices = () => [...parent.querySelectorAll("button.choice")];
  const focused = choices().indexOf(parent.getRootNode().activeElement);
  parent.replaceChildren(...children.filter(Boolean));
  choices()[focused]?.focus();
}
