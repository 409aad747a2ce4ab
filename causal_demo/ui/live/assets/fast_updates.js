// Fetches a frame of a scene or a tab, and sets it in the elements that Streamlit drew. See fast_updates.py.

const FRAME_PATIENCE_MS = 5_000;

async function fetchFrame({ path, values: now, still }, visitor) {
  const asQuery = (values) => new URLSearchParams(values);
  const query = asQuery({ now: asQuery(now), still: asQuery(still), visitor });
  const patience = new AbortController();
  setTimeout(() => patience.abort(), FRAME_PATIENCE_MS);
  const response = await fetch(`${path}?${query}`, { signal: patience.signal });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

function asRows(columns) {
  const names = Object.keys(columns);
  const row = (_, index) => Object.fromEntries(names.map((name) => [name, columns[name][index]]));
  return columns[names[0]].map(row);
}

function setFrame(part, { charts, markup }) {
  charts.forEach((tables, place) => {
    const view = streamlit.chartView(part, place);
    for (const [name, columns] of Object.entries(tables)) view.data(name, asRows(columns));
    view.runAsync();
  });
  const { content } = Object.assign(document.createElement("template"), { innerHTML: markup });
  for (const fresh of content.children) {
    part.querySelector(`.${fresh.className}`).replaceChildren(...fresh.childNodes);
  }
}
