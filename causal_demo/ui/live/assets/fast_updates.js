// Fetches a frame of a scene or a tab, and sets it in the elements that Streamlit drew. See express.py.

const FRAME_PATIENCE_MS = 5_000;

async function fetchFrame(path, now, still, visitor) {
  const asQuery = (values) => new URLSearchParams(values);
  const query = asQuery({ now: asQuery(now), still: asQuery(still), visitor });
  const response = await fetch(`${path}?${query}`, { signal: AbortSignal.timeout(FRAME_PATIENCE_MS) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

function asRows(columns) {
  const names = Object.keys(columns);
  const row = (_, index) => Object.fromEntries(names.map((name) => [name, columns[name][index]]));
  return columns[names[0]].map(row);
}

function setFrame(part, { charts, markup }) {
  // A chart that is shown as a table keeps its place, and has no marks: the frame then fails.
  const drawn = part.querySelectorAll("svg.marks, .stDataFrame");
  charts.forEach((tables, place) => {
    // Streamlit keeps the Vega view to itself, but each drawn mark leads back to it.
    const view = drawn[place].querySelector(".role-mark > *").__data__.mark.group.context.dataflow;
    for (const [name, columns] of Object.entries(tables)) view.data(name, asRows(columns));
    view.runAsync();
  });
  const { content } = Object.assign(document.createElement("template"), { innerHTML: markup });
  for (const fresh of content.children) {
    part.querySelector(`.${fresh.className}`).replaceChildren(...fresh.childNodes);
  }
}
