// One typed box by itself, whose amount the server keeps. See money_box.py.

const AMOUNT = { unit: "$", low: 0, high: Infinity, step: 0.01, stops: [0] };
const asText = (amount) => (amount === null ? "" : format(AMOUNT, amount));

function build(root, description) {
  const { name, currencies, ifBlank, help } = description;
  const take = (value, currency) => {
    box.show(asText(value));
    // The time makes an amount that is typed a second time count as a change.
    root.send("typed", { value, currency, at: Date.now() });
  };
  const box = typedBox({ ...AMOUNT, name }, currencies, take, { mayBeBlank: Boolean(ifBlank) });
  Object.assign(box.input, { id: name, placeholder: ifBlank });
  if (help) box.input.setAttribute("aria-describedby", `${name}-help`);
  root.append(element("div", { className: "panel form" }, heading(description), box.input, box.reason));
  return box;
}

export default function ({ data, parentElement: root, setStateValue }) {
  const description = JSON.parse(data);
  root.send = setStateValue;
  root.box ??= build(root, description);
  root.querySelector("label").textContent = description.label;
  // A run that has not yet heard of a new amount must not put back the old one.
  if (data !== root.data) root.box.show(asText(description.amount));
  root.data = data;
  return () => setTimeout(markUnread);
}
