// A box for a number. Text that cannot be taken stays in it, marked, and nothing moves on meanwhile.

const boxes = (window.causalDemoBoxes ??= new Set());

function boxesOnPage() {
  for (const box of boxes) if (!box.input.isConnected) boxes.delete(box);
  return [...boxes];
}

function markUnread() {
  document.body.toggleAttribute("data-unread", boxesOnPage().some((box) => box.isMarked()));
}

// `take` gets each value and any currency typed with it. A box that `mayBeBlank` gives null.
function typedBox(control, currencies, take, { mayBeBlank = false } = {}) {
  const input = element("input", { className: "value", inputMode: "decimal", autocomplete: "off" });
  const reason = element("p", { className: "reason", id: `${control.name}-reason`, role: "alert" });
  input.setAttribute("aria-errormessage", reason.id);
  let shown = "";
  let lastRead = "";

  function mark(...words) {
    reason.replaceChildren(...words);
    input.ariaInvalid = words.length > 0;
    markUnread();
  }

  function revert() {
    input.value = lastRead = shown;
    if (box.isMarked()) mark();
  }

  function accept({ value, fault, doubt, currency }) {
    if (fault) return mark(fault, shown && ` The page still uses ${shown}.`);
    if (doubt) return mark("Which do you mean?", ...doubt.map((one) => option(one, currency)));
    mark();
    box.isTaking = true;
    take(value, currency);
    box.isTaking = false;
  }

  function option(value, currency) {
    const words = value.toLocaleString("en-US").replaceAll(",", "\u202f");
    const onclick = () => {
      accept({ ...checked(value, control), currency });
      input.focus();
    };
    return element("button", { type: "button", className: "chip", onclick }, words);
  }

  const box = {
    name: control.name,
    input,
    reason,
    revert,
    isMarked: () => reason.hasChildNodes(),
    read() {
      if (input.value === lastRead) return;
      lastRead = input.value;
      if (input.value === shown) mark();
      else accept(mayBeBlank && !input.value.trim() ? { value: null } : readNumber(input.value, control, currencies));
    },
    // Text that is being typed, or is marked, is the visitor's and stays.
    show(text) {
      const isFree = box.isTaking || (input.value === lastRead && !box.isMarked());
      shown = text;
      if (isFree) revert();
    },
  };
  input.onblur = box.read;
  input.onkeydown = ({ key }) => ({ Enter: box.read, Escape: revert })[key]?.();
  input.onfocus = () => boxes.add(box);
  return box;
}

// Takes whatever is still being typed, and returns a box that is left marked, if any is.
function readBoxes() {
  for (const box of boxesOnPage()) box.read();
  return boxesOnPage().find((box) => box.isMarked());
}

function pointOut({ input, reason }) {
  input.closest("details")?.setAttribute("open", "");
  input.focus();
  reason.scrollIntoView({ block: "nearest" });
}

const pressed = (event, selector) => event.composedPath().find((node) => node.matches?.(selector));

function stop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function holdForMarkedBox(event) {
  const marked = readBoxes();
  if (!marked) return;
  stop(event);
  // Scrolling in mid-press would slide something else under the pointer.
  if (!/^(pointer|mouse)/.test(event.type)) pointOut(marked);
}

function guard(event) {
  const isPress = event.type !== "keydown" || /^(Enter| |Home|End|Arrow.*)$/.test(event.key);
  if (isPress && pressed(event, "a[href], button, [role=tab]") && !pressed(event, ".panel")) holdForMarkedBox(event);
}

// Tabs open as the pointer goes down.
for (const type of ["pointerdown", "mousedown", "click", "keydown"]) window.addEventListener(type, guard, true);
// Other components ask here before a key of theirs moves on.
window.addEventListener("causal-demo:moving-on", holdForMarkedBox);
