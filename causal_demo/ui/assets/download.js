// Puts together and saves a file that arrives over the visitor's own connection. See downloads.py.
// A message is a line of JSON, then a piece of the file. Any may come twice.

export default function ({ data, setStateValue }) {
  // Streamlit may load this script afresh when the sender moves to another place on the page.
  const files = (window.causalDemoDownloads ??= new Map());
  const newline = data.indexOf(10);
  const { id, name, start, size } = JSON.parse(new TextDecoder().decode(data.subarray(0, newline)));
  if (files.get(name)?.id !== id) files.set(name, { id, pieces: [], received: 0 });
  const file = files.get(name);
  if (file.pieces && start === file.received) {
    // A blob is kept outside the page's own memory.
    const piece = new Blob([data.subarray(newline + 1)]);
    file.pieces.push(piece);
    file.received += piece.size;
    if (file.received === size) {
      save(name, file.pieces);
      file.pieces = null;
    }
  }
  setStateValue("received", file.received);
}

function save(name, pieces) {
  const href = URL.createObjectURL(new Blob(pieces, { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
