// A slider's number as text, and typed text as a number. It has no DOM.

const MULTIPLES = { k: 3, m: 6 };
// The digits before the decimal mark: plain, or in groups of three, or of two as in India.
const WHOLE_PART = /^(\d*|[1-9]\d{0,2}(_\d{3})+|[1-9]\d?(_\d\d)+_\d{3})$/;

export function format({ unit, step, stops }, value, symbol = "") {
  const scale = unit === "%" ? 100 : 1;
  const decimals = (String(+(step * scale).toFixed(6)).split(".")[1] ?? "").length;
  let fewest = unit === "$" && decimals ? 2 : decimals;
  if (stops?.length) fewest = unit === "$" && value % 1 ? 2 : 0;
  // What can be typed is shown with every digit that was.
  const digits = { minimumFractionDigits: fewest, maximumFractionDigits: stops?.length ? 10 : fewest + 3 };
  const size = Math.abs(value * scale).toLocaleString("en-US", digits);
  return `${value < 0 ? "−" : ""}${unit === "$" ? symbol : ""}${size}${unit === "%" ? "%" : ""}`;
}

// The digits in JavaScript's notation, if `mark` is their decimal mark and the other one groups them.
function withDecimalMark(digits, mark) {
  const [whole, fraction = "", ...more] = digits.split(mark);
  const groups = whole.replace(/[ ',.’]/g, "_");
  if (more.length || !WHOLE_PART.test(groups) || !/^\d*$/.test(fraction)) return null;
  return `${groups.replaceAll("_", "")}.${fraction}`;
}

// Splits off the control's unit: a per cent sign, or a currency by its symbol or its code.
function withoutUnit(text, unit, currencies) {
  const marks = { "%": [[undefined, "%"]], $: Object.entries(currencies) }[unit] ?? [];
  for (const [currency, symbol] of marks) {
    const mark = [symbol, currency].find((one) => one && (text.startsWith(one) || text.endsWith(one)));
    if (mark) return { bare: text.replace(mark, "").trim(), currency };
  }
  return { bare: text };
}

export function checked(value, control) {
  const { low, high, whole } = control;
  if (low <= value && value <= high && !(whole && value % 1)) return { value };
  const range = high < Infinity ? `from ${format(control, low)} to ${format(control, high)}` : `of ${low} or more`;
  return { fault: `Type a ${whole ? "whole " : ""}number ${range}.` };
}

// One of { value }, { fault } and { doubt: [larger, smaller] }, with the `currency` if one was typed.
export function readNumber(typed, control, currencies = {}) {
  const { bare, currency } = withoutUnit(typed.normalize("NFKC").trim().toLowerCase(), control.unit, currencies);
  const [, minus, digits = "", multiple] = bare.match(/^(?:\+|([-−]))?([\d ',.’]*\d[,.]?)(?:[,.]-)? ?([km])?$/) ?? [];
  const power = (MULTIPLES[multiple] ?? 0) - (control.unit === "%" ? 2 : 0);
  const readings = [".", ","].map((mark) => digits && withDecimalMark(digits, mark)).filter(Boolean);
  const sizes = [...new Set(readings.map((reading) => Number(`${reading}e${power}`)))].sort((a, b) => b - a);
  let values = sizes.map((size) => (minus ? -size : size));
  if (values.length > 1) {
    // One mark before three digits. It groups a count, and cannot group what never reaches 1,000.
    if (multiple || control.high * 10 ** -power < 1_000) values = [values[1]];
    else if (control.whole || (digits.includes(",") && currency && currency !== "eur")) values = [values[0]];
    else return { doubt: values, currency };
  }
  if (!values.length) return { fault: `That is not a number. ${checked(NaN, control).fault}` };
  return { ...checked(values[0], control), currency };
}
