// The gallery's menu, the marked guess, and the graph as text. Its edits go through picture.js.

const PANEL = `
  <select name="story" aria-label="Gallery"></select>
  <div class="answer" role="status" hidden>
    <b></b> <span></span> <button type="button" class="act" name="next">Next story →</button>
  </div>
  <details>
    <summary>Paste DAGitty text</summary>
    <textarea name="text" aria-label="DAGitty text" rows="10" spellcheck="false" autocapitalize="off"></textarea>
    <p class="notice" role="alert" hidden></p>
    <p class="unapplied" hidden>The picture does not show this text yet.</p>
    <div class="acts">
      <button type="button" class="act" name="paste">Use this text</button>
      <button type="button" class="act" name="discard" hidden>Discard it</button>
    </div>
  </details>`;

let panel = null;
let graph = null;
let unapplied = null; // What was typed, until it is used or discarded.

const field = (name) => panel.querySelector(`[name="${name}"]`);
const ask = (action, done) => dispatchEvent(new CustomEvent("graph-lab:edit", { detail: { action, done } }));

function showText() {
  const text = unapplied ?? graph.text;
  if (field("text").value !== text) field("text").value = text;
  field("discard").hidden = panel.querySelector(".unapplied").hidden = unapplied === null;
}

function showFault(fault) {
  const notice = panel.querySelector(".notice");
  Object.assign(notice, { textContent: fault, hidden: !fault });
  if (fault) notice.scrollIntoView({ block: "nearest" });
}

function useText() {
  const text = field("text").value;
  ask({ do: "paste", text }, ({ refusal }) => {
    if (!refusal && unapplied === text) unapplied = null;
    showFault(refusal);
    showText();
  });
}

function showStory() {
  const options = [["", "Try a story…"], ...graph.stories].map(([value, label]) => new Option(label, value));
  options[0].disabled = true;
  field("story").replaceChildren(...options);
  field("story").value = graph.story;
  const answer = panel.querySelector(".answer");
  answer.hidden = !graph.answer;
  answer.querySelector("b").textContent = graph.answer?.response;
  answer.querySelector("span").textContent = graph.answer?.moral;
}

function build(parent) {
  panel = parent.appendChild(document.createElement("div"));
  Object.assign(panel, { className: "graph-panel", innerHTML: PANEL });
  field("story").onchange = ({ target }) => ask({ do: "story", name: target.value });
  field("next").onclick = () => ask({ do: "story", name: graph.answer.next });
  field("paste").onclick = useText;
  field("text").oninput = ({ target }) => {
    unapplied = target.value === graph.text ? null : target.value;
    showText();
  };
  field("discard").onclick = () => {
    unapplied = null;
    showFault("");
    showText();
    field("text").focus();
  };
}

export default function ({ data, parentElement }) {
  if (!parentElement.contains(panel)) build(parentElement);
  else if (panel.data === data) return;
  graph = JSON.parse((panel.data = data));
  showStory();
  showText();
}
