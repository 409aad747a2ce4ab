// Run by test_scripts.py, or by: node --test tests/ui/live/presets.test.mjs
import assert from "node:assert/strict";
import { test } from "node:test";

import { NO_RECORD, isInForce, pressPreset, pressReset, pressUndo } from "../../../causal_demo/ui/live/assets/presets.mjs";

const DEFAULTS = { bands: 10, model: "strong", policy: 5, customers: 200 };
const PRESETS = { Finer: { bands: 20 }, Gentle: { model: "gentle" }, Small: { customers: 100 } };

class Page {
  defaults = DEFAULTS;
  presets = Object.entries(PRESETS);
  own = ["customers"];
  record = NO_RECORD;

  constructor(own = {}) {
    this.values = { ...DEFAULTS, ...own };
  }

  press(label) {
    const others = { Reset: () => pressReset(this, this.record), Undo: () => pressUndo(this.record) };
    const [values, record] = others[label]?.() ?? pressPreset(label, PRESETS[label], this, this.record);
    Object.assign(this, { values: { ...this.values, ...values }, record });
    return this;
  }
}

test("a preset leaves a built policy and a typed number, and then has nothing to undo", () => {
  const page = new Page({ policy: 15, customers: 137 }).press("Finer");
  assert.deepEqual(page.values, { ...DEFAULTS, bands: 20, policy: 15, customers: 137 });
  assert.deepEqual(page.record.undos, []);
});

test("each preset gives the same world whichever came before, and alone is in force", () => {
  for (const first in PRESETS) {
    for (const second in PRESETS) {
      const page = new Page().press(first).press(second);
      assert.deepEqual(page.values, { ...DEFAULTS, ...PRESETS[second] });
      assert.deepEqual(Object.keys(PRESETS).filter((label) => isInForce(PRESETS[label], page, page.record)), [second]);
      assert.deepEqual(page.record.undos, []);
    }
  }
});

test("a typed number that a preset replaced comes back with the next, unless typed anew", () => {
  const page = new Page({ customers: 137 });
  assert.equal(page.press("Small").press("Small").press("Finer").values.customers, 137);
  page.press("Small").values.customers = 555;
  assert.equal(page.press("Finer").values.customers, 555);
});

test("Undo leads back to what a person set, after any three presses", () => {
  const [own, labels] = [{ bands: 3, model: "perfect", policy: 15, customers: 137 }, [...Object.keys(PRESETS), "Reset"]];
  for (const presses of labels.flatMap((a) => labels.flatMap((b) => labels.map((c) => [a, b, c])))) {
    const page = presses.reduce((so, label) => so.press(label), new Page(own));
    while (page.record.undos.length) page.press("Undo");
    assert.deepEqual(page.values, own, presses.join());
  }
});

test("Undo leaves a later change to anything else", () => {
  const page = new Page({ bands: 3 }).press("Reset");
  page.values.policy = 0;
  assert.deepEqual(page.press("Undo").values, { ...DEFAULTS, bands: 3, policy: 0 });
});
