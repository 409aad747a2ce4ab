// Run by test_scripts.py, or by: node --test tests/ui/live/numbers.test.mjs
import assert from "node:assert/strict";
import { test } from "node:test";

import { format, readNumber } from "../../../causal_demo/ui/live/assets/numbers.mjs";

const CURRENCIES = { usd: "$", eur: "€", gbp: "£" };
const MONEY = { unit: "$", low: 0, high: 100_000, step: 0.01, stops: [0] };
const COUNT = { unit: "", low: 100, high: 50_000_000, step: 1, whole: true, stops: [100] };
const SHARE = { unit: "%", low: 0.001, high: 0.99, step: 0.001, stops: [0.001] };
const read = (text, control) => readNumber(text, control, CURRENCIES);

test("a number is read as its writer means it", () => {
  const meant = [
    [MONEY, 12.5, ["12,50", "12.50", " 12,5 ", "€12,50", "12.5 EUR", "１２.５"]],
    [MONEY, 45, ["45 €", "45€", "$45", "45.", "45,-", "+45"]],
    [MONEY, 0.004, ["0.004", "0,004", ".004", ",004"]],
    [MONEY, 1234.5, ["1,234.50", "1.234,50", "1 234,5", "1'234.5", "1234,500"]],
    [MONEY, 1200, ["$1,200", "1 200", "1.2k", "1.200,00"]],
    [COUNT, 250_000, ["250 000", "250\u202f000", "250.000", "250,000", "2,50,000", "250k", "250000"]],
    [COUNT, 1_250_000, ["1.250.000", "1,25M", "1.250 m"]],
    [SHARE, 0.65, ["65", "65 %", "65,0%"]],
    [SHARE, 0.012, ["1.200", "1,2"]],
  ];
  for (const [control, value, texts] of meant) {
    for (const text of texts) assert.equal(read(text, control).value, value, text);
  }
});

test("a currency that is typed is reported", () => {
  assert.deepEqual(["45 €", "gbp 45", "45"].map((text) => read(text, MONEY).currency), ["eur", "gbp", undefined]);
});

test("money with one mark before three digits is asked about, even if one reading is out of range", () => {
  for (const text of ["1.200", "1,200", "1.200 €", "$1.200"]) assert.deepEqual(read(text, MONEY).doubt, [1200, 1.2]);
  assert.deepEqual(read("250.000", MONEY).doubt, [250_000, 250]);
});

test("what cannot be read, or is out of range, has no value and says what would do", () => {
  for (const text of ["", " ", "lots", ".", "1,2,3", "12 50", "1.2.3", "1,234,56", "4-5", "5%", "€4$", "1e3", "0x10"]) {
    assert.deepEqual(read(text, MONEY), { fault: "That is not a number. Type a number from 0 to 100,000." }, text);
  }
  for (const text of ["99", "150,5", "-200", "60m"]) {
    assert.equal(read(text, COUNT).fault, "Type a whole number from 100 to 50,000,000.", text);
  }
  assert.equal(read("120", SHARE).fault, "Type a number from 0.1% to 99%.");
  assert.equal(read("45 €", SHARE).value, undefined);
});

test("what a box shows has every digit, and is never read as another number", () => {
  assert.equal(format(MONEY, 0.004, "€"), "€0.004");
  assert.equal(format(SHARE, 0.07), "7%");
  for (const [control, values] of [[MONEY, [0.000004, 1.125, 12.5, 1200, 99_999.99]], [COUNT, [100, 1200]], [SHARE, [0.0123456]]]) {
    for (const value of values) {
      const reading = read(format(control, value, "€"), control);
      assert.ok((reading.doubt ?? [reading.value]).includes(value), String(value));
    }
  }
});
