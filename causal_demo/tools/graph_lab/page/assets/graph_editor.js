// Edits the graph by asking draft.js for actions, and keeps the addresses that undo returns to.
// Anything on the page with a `data-act` attribute asks for that action when it is pressed.

const EDITOR = `
  <div class="line">
    <select name="story" aria-label="Gallery"></select>
    <button type="button" class="act" name="undo" aria-label="Undo" title="Undo">↶</button>
    <button type="button" class="act" name="redo" aria-label="Redo" title="Redo">↷</button>
  </div>
  <div class="answer" role="status" hidden>
    <b></b> <span></span> <button type="button" class="act" name="next">Next story →</button>
  </div>
  <p class="notice" role="alert" hidden></p>
  <details name="graph-editing">
    <summary>Edit the graph</summary>
    <form class="line" name="add">
      <input name="fresh" aria-label="New variable" placeholder="New variable" autocomplete="off" required>
      <button class="act" aria-label="Add variable">Add</button>
    </form>
    <form class="line" name="connect">
      <select name="cause" aria-label="Arrow from"></select> →
      <select name="effect" aria-label="Arrow to"></select>
      <button class="act" aria-label="Add arrow">Add</button>
    </form>
    <div class="line">
      <label>Treatment <select name="treatment" aria-label="Treatment"></select></label>
      <label>Outcome <select name="outcome" aria-label="Outcome"></select></label>
    </div>
    <ul class="variables" aria-label="Variables"></ul>
    <ul class="arrows" aria-label="Arrows"></ul>
    <div class="acts">
      <button type="button" class="act" data-act='{"do": "tidy"}'>Lay out afresh</button>
      <button type="button" class="act" data-act='{"do": "clear"}'>Start blank</button>
    </div>
  </details>
  <details name="graph-editing">
    <summary>Paste DAGitty text</summary>
    <textarea name="text" aria-label="DAGitty text" rows="10" spellcheck="false" autocapitalize="off"></textarea>
    <div class="acts"><button type="button" class="act" name="paste">Use this text</button></div>
  </details>`;
const ROW = `<input type="text"><label><input type="checkbox"> hidden</label><button type="button" class="act">×</button>`;

const past = [];
const future = [];
let editor = null;
let graph = null;

const part = (name) => editor.querySelector(`[name="${name}"]`);
const request = (detail) => window.dispatchEvent(new CustomEvent("causal-demo:act", { detail }));

function report(refusal) {
  const notice = editor.querySelector(".notice");
  Object.assign(notice, { textContent: refusal, hidden: !refusal });
  if (refusal) notice.scrollIntoView({ block: "nearest" });
  part("undo").disabled = !past.length;
  part("redo").disabled = !future.length;
}

function act(action, onSuccess) {
  const done = ({ before, changed, refusal }) => {
    if (changed) {
      past.push(before);
      future.length = 0;
    }
    if (refusal) showGraph();
    else onSuccess?.();
    report(refusal);
  };
  request({ action, done });
}

function travel(from, to) {
  if (!from.length) return;
  const done = ({ before }) => {
    to.push(before);
    report("");
  };
  request({ values: from.pop(), done });
}

function fill(select, options, chosen) {
  select.replaceChildren(...options.map(([value, label]) => new Option(label, value)));
  if (options.some(([value]) => value === chosen)) select.value = chosen;
}

function variableRow({ name, hidden }) {
  const row = Object.assign(document.createElement("li"), { innerHTML: ROW, className: "line" });
  const [text, tick, remove] = row.querySelectorAll("input, button");
  Object.assign(text, { value: name, ariaLabel: `Rename ${name}` });
  Object.assign(tick, { checked: hidden, ariaLabel: `${name} is hidden` });
  remove.ariaLabel = `Remove ${name}`;
  text.onchange = () => act({ do: "rename", name, to: text.value });
  tick.onchange = () => act({ do: "hide", name });
  remove.onclick = () => act({ do: "remove", name });
  return row;
}

function arrowRow([name, to]) {
  const row = document.createElement("li");
  const remove = row.appendChild(document.createElement("button"));
  Object.assign(remove, { className: "act", textContent: `${name} → ${to}  ×` });
  remove.ariaLabel = `Remove arrow ${name} → ${to}`;
  remove.onclick = () => act({ do: "disconnect", name, to });
  return row;
}

function showGraph() {
  const controls = () => [...editor.querySelectorAll("ul :is(input, button)")];
  const place = controls().indexOf(document.activeElement);
  const names = graph.nodes.map(({ name }) => [name, name]);
  fill(part("story"), [["", "Try a story…"], ...graph.stories], graph.story);
  fill(part("cause"), names, part("cause").value);
  fill(part("effect"), names, part("effect").value || graph.outcome);
  for (const role of ["treatment", "outcome"]) {
    fill(part(role), graph[role] ? names : [["", "Choose…"], ...names], graph[role]);
  }
  part("story").options[0].disabled = true;
  editor.querySelector(".variables").replaceChildren(...graph.nodes.map(variableRow));
  editor.querySelector(".arrows").replaceChildren(...graph.edges.map(arrowRow));
  if (place >= 0) (controls()[place] ?? controls().at(-1)).focus();
  const answer = editor.querySelector(".answer");
  answer.hidden = !graph.answer;
  answer.querySelector("b").textContent = graph.answer?.response;
  answer.querySelector("span").textContent = graph.answer?.moral;
}

function build(parent) {
  editor = parent.appendChild(document.createElement("div"));
  Object.assign(editor, { className: "graph-editor", innerHTML: EDITOR });
  for (const kind of ["story", "treatment", "outcome"]) {
    part(kind).onchange = ({ target }) => act({ do: kind, name: target.value });
  }
  editor.onsubmit = (event) => {
    event.preventDefault();
    const [name, to] = [...new FormData(event.target).values()];
    if (event.target === part("connect")) return act({ do: "connect", name, to });
    part("fresh").value = "";
    act({ do: "add", name });
  };
  part("undo").onclick = () => travel(past, future);
  part("redo").onclick = () => travel(future, past);
  part("next").onclick = () => act({ do: "story", name: graph.answer.next });
  part("paste").onclick = () =>
    act({ do: "paste", text: part("text").value }, () => (part("text").value = graph.text));
  report("");
}

document.addEventListener("click", ({ target }) => {
  const pressed = target.closest?.("[data-act]");
  if (!pressed) return;
  const action = JSON.parse(pressed.dataset.act);
  act(action, () => action.do === "story" && streamlit.scrollToTop());
});

// SVG has no buttons of its own.
document.addEventListener("keydown", (event) => {
  if (!event.target.matches?.("g[data-act]") || ![" ", "Enter"].includes(event.key)) return;
  event.preventDefault();
  if (!event.repeat) act(JSON.parse(event.target.dataset.act));
});

export default function ({ data, parentElement }) {
  const isNew = !parentElement.contains(editor);
  if (isNew) build(parentElement);
  else if (editor.data === data) return;
  const earlier = graph?.text;
  graph = JSON.parse((editor.data = data));
  if (isNew || graph.text !== earlier) part("text").value = graph.text;
  showGraph();
}
