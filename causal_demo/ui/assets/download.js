// Saves a file that arrived over the visitor's own connection. See privacy.py.
const saved = new Set();

export default function ({ data, key }) {
  if (saved.has(key)) return;
  saved.add(key);
  const text = atob(data.content);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: data.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
