// What can be done to a variable or an arrow, by which key, and how it is put in words. It has no DOM.
// A part of the picture is { names, roles, isAdjusted }: a variable has one name and an arrow two.
// `isAdjusted` is null where it cannot be adjusted for.

const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEP = 10;
const LONG_STEP = 50;

// A tool either asks the server for an `action`, or `begins` something that needs more input.
export function toolsFor({ names: [name, to], roles }) {
  if (to !== undefined) {
    return [
      { label: "Reverse", key: "R", action: { do: "reverse", name, to } },
      { label: "Delete", key: "Delete", action: { do: "disconnect", name, to } },
    ];
  }
  const role = (label, verb) => ({ label, key: label[0], action: { do: verb, name }, isOn: roles.includes(label.toLowerCase()) });
  return [
    { label: "Rename", key: "F2", begins: "rename" },
    { label: "Connect", key: "C", begins: "connect" },
    role("Treatment", "treatment"),
    role("Outcome", "outcome"),
    role("Hidden", "hide"),
    { label: "Delete", key: "Delete", action: { do: "remove", name } },
  ];
}

// What a key means while `part`, which may be null, has the focus. Null leaves the key to the browser.
export function commandFor({ key, shiftKey, ctrlKey, metaKey, altKey, repeat }, part) {
  const pressed = key === "Backspace" ? "DELETE" : key.toUpperCase();
  if (altKey) return null;
  if (ctrlKey || metaKey) return { Z: { travel: shiftKey ? "redo" : "undo" }, Y: { travel: "redo" } }[pressed] ?? null;
  if (key === "Escape") return { cancels: true };
  if (pressed === "N") return { begins: "add" };
  if (!part) return null;
  if (key === "Tab") return { tabs: shiftKey ? -1 : 1 };
  if (MOVES[key] && part.names.length === 1) return { moves: MOVES[key].map((unit) => unit * (shiftKey ? LONG_STEP : STEP)) };
  const command = ["Enter", " "].includes(key) ? { presses: true } : toolsFor(part).find((tool) => tool.key.toUpperCase() === pressed);
  // A held Delete would go on to every other variable.
  return command ? (repeat ? {} : command) : null;
}

export function hintFor({ part, connecting, isNaming, isByKeyboard, canAdjust }) {
  if (isNaming) return "Type a name. Enter keeps it, Escape cancels.";
  if (connecting) {
    const how = isByKeyboard ? "Tab to it and press Enter. Escape cancels." : "Choose it, or an empty spot.";
    return `What does “${connecting}” cause? ${how}`;
  }
  if (part && isByKeyboard) {
    if (part.names.length > 1) return "R reverses · Delete deletes · Tab moves on";
    const keys = "Arrows move · C connects · F2 renames · T treatment · O outcome · H hidden · Delete deletes · N new";
    return part.isAdjusted === null ? keys : `Enter adjusts · ${keys}`;
  }
  if (part?.names.length === 1) return "Drag it to move it, or its dot to draw an arrow.";
  return canAdjust ? "Click a variable to adjust for it. Drag to move it." : "Click a variable to edit it. Drag to move it.";
}

// For a screen reader, once the action is done. `part` is its variable as it now is.
export function announcement({ do: verb, name, to, from }, part) {
  const sentences = {
    toggle: `${part?.isAdjusted ? "Adjusting" : "No longer adjusting"} for ${name}.`,
    add: from ? `Added ${name}, caused by ${from}.` : `Added ${name}.`,
    move: `Moved ${name}.`,
    rename: `Renamed ${name} to ${to}.`,
    remove: `Deleted ${name}.`,
    hide: `${name} is now ${part?.roles.includes("hidden") ? "hidden" : "measured"}.`,
    treatment: `${name} is now the treatment.`,
    outcome: `${name} is now the outcome.`,
    connect: `${name} now causes ${to}.`,
    reverse: `${to} now causes ${name}.`,
    disconnect: `Deleted the arrow from ${name} to ${to}.`,
    tidy: "Laid out afresh.",
    clear: "Started a blank graph.",
  };
  return sentences[verb] ?? "";
}

// The names of a part once the action is done, or null if it will be gone.
export function namesAfter({ do: verb, name, to }, names) {
  const isThatArrow = names.length === 2 && names[0] === name && names[1] === to;
  if (verb === "rename") return names.map((each) => (each === name ? to : each));
  if (verb === "reverse" && isThatArrow) return [to, name];
  return (verb === "remove" && names.includes(name)) || (verb === "disconnect" && isThatArrow) ? null : names;
}

export function unusedName(taken) {
  let count = 1;
  while (taken.includes(`variable ${count}`)) count += 1;
  return `variable ${count}`;
}
