// Run by test_scripts.py, or by: node --test tests/ui/live/scheduler.test.mjs
import assert from "node:assert/strict";
import { test } from "node:test";

import { PATIENCE_MS, SIDELINE_MS, START, isBehind, step } from "../../../causal_demo/ui/live/assets/scheduler.mjs";

const PRICE = { name: "price" };
const price = (value) => ({ price: String(value) });

function frozen(value) {
  if (value && typeof value === "object") Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

// A page at rest. Its states and events are frozen, so a step that changed one would throw.
class Page {
  state = START;
  effects = [];
  timers = {};
  unanswered = [];

  constructor({ frames = ["scene"], canWait = true, ...seen } = {}) {
    const channel = (scope) => {
      const framesPath = frames.includes(scope) ? `/${scope}` : null;
      return [scope, { scope, framesPath, canWait, accepted: {}, dragging: false, catchUpMs: 400 }];
    };
    const channels = Object.fromEntries(["page", "scene", "tab"].map(channel));
    this.seen = { now: 0, values: {}, channels, inView: ["scene"], isRunning: false, isConnected: true, isHere: true, ...seen };
  }

  // Returns the request that follows, in words, if there is one.
  on(event, seen = {}) {
    this.seen = { ...this.seen, ...seen };
    [this.state, this.effects] = step(frozen(this.state), frozen({ ...event, seen: this.seen }));
    let words;
    for (const effect of this.effects) {
      if (effect.type === "setTimer") this.timers[effect.name] = effect;
      if (effect.type === "clearTimer") delete this.timers[effect.name];
      if (effect.type !== "rerun" && effect.type !== "fetchFrame") continue;
      assert.equal(words, undefined, "One event led to two requests.");
      this.unanswered.push(effect);
      const { scope = effect.scope, values } = effect.asked ?? effect.draft;
      words = `${effect.asked ? "frame" : "rerun"} ${scope} ${values.price ?? "default"}`;
    }
    return words;
  }

  effect = (type) => this.effects.find((effect) => effect.type === type);
  move = (value, control = PRICE) => this.on({ type: "move", control, value: String(value) });
  settle = (value) => this.on({ type: "settle" }, { values: value === undefined ? {} : price(value) });

  ring(name) {
    const { ms, event } = this.timers[name];
    delete this.timers[name];
    return this.on(event, { now: this.seen.now + ms });
  }

  // The server answers the oldest request. A run of the page draws its parts too.
  answer(extras = {}) {
    const { asked, scope, draft } = this.unanswered.shift();
    if (asked) {
      const next = this.on({ type: "frameArrived", asked, frame: {} });
      return this.effect("drawFrame") ? this.on({ type: "frameDrawn", asked, catchUpMs: 400 }) : next;
    }
    let next;
    for (const part of scope === "page" ? ["scene", "tab", "page"] : [scope]) {
      const channel = { ...this.seen.channels[part], accepted: draft.values, dragging: draft.dragging, ...extras };
      next = this.on({ type: "answer", channel }, { channels: { ...this.seen.channels, [part]: channel } }) ?? next;
    }
    return next;
  }
}

test("a page that shows its address asks for nothing", () => {
  const page = new Page();
  assert.equal(page.on({ type: "look" }), undefined);
  assert.equal(page.ring("retry"), undefined);
  assert.deepEqual(page.timers, {});
});

test("a drag keeps one request in flight, and the next carries the latest value", () => {
  const page = new Page();
  assert.equal(page.move(1), "frame scene 1");
  assert.equal(page.move(2) ?? page.move(3), undefined);
  assert.equal(page.answer(), "frame scene 3");
  assert.equal(page.answer(), undefined);
});

test("a scene without frames follows a drag by reruns", () => {
  assert.equal(new Page({ frames: [] }).move(1), "rerun scene 1");
});

test("after a frame fails the drag goes on by reruns, and the next drag tries frames again", () => {
  const page = new Page();
  page.move(1);
  assert.equal(page.on({ type: "frameFailed", asked: page.unanswered.shift().asked }), "rerun scene 1");
  page.answer();
  assert.equal(page.move(2), "rerun scene 2");
  page.answer();
  page.settle(2);
  assert.equal(page.move(3), "frame scene 3");
});

test("a slow slider sends nothing until its release", () => {
  const page = new Page();
  assert.equal(page.move(1, { ...PRICE, waits: true }), undefined);
  assert.ok(page.effect("showDraft"));
  assert.equal(page.settle(1), "rerun scene 1");
});

test("what is out of view is dimmed, and catches up after the pause that the server names", () => {
  const page = new Page();
  page.move(1);
  page.answer();
  assert.equal(page.settle(1), undefined);
  assert.deepEqual(page.effect("markBehind"), { type: "markBehind", tabs: true });
  assert.equal(page.timers.retry.ms, 400);
  assert.equal(page.ring("retry"), "rerun page 1");
  assert.equal(page.answer(), undefined);
  assert.deepEqual(page.effect("markBehind"), { type: "markBehind", tabs: false });
});

test("a tab that scrolls into view catches up at once", () => {
  const page = new Page();
  page.move(1);
  page.answer();
  page.settle(1);
  assert.equal(page.on({ type: "look" }, { inView: ["tab"] }), "rerun tab 1");
});

test("a page that cannot wait runs whole on release", () => {
  assert.equal(new Page({ canWait: false }).settle(1), "rerun page 1");
});

test("the other part in view takes a turn now and then during a drag", () => {
  const page = new Page({ inView: ["scene", "tab"] });
  page.move(1);
  assert.equal(page.answer(), undefined);
  assert.equal(page.timers.retry.ms, SIDELINE_MS);
  assert.equal(page.ring("retry"), "rerun tab 1");
  page.move(2);
  assert.equal(page.answer(), "frame scene 2");
});

test("a slider inside a tab draws that tab first", () => {
  const page = new Page({ inView: ["scene", "tab"], frames: ["scene", "tab"] });
  assert.equal(page.move(1, { ...PRICE, isInTab: true }), "frame tab 1");
  assert.equal(page.answer(), "frame scene 1");
});

test("a reset undoes, by a frame, what Streamlit never heard of", () => {
  const page = new Page();
  page.move(1);
  page.answer();
  page.settle(1);
  assert.equal(page.settle(), "frame scene default");
});

test("a rerun that lands on a different frame is followed by a frame", () => {
  const page = new Page();
  page.move(1);
  page.answer();
  page.settle(1);
  assert.equal(page.settle(2), "rerun scene 2");
  assert.equal(page.answer(), "frame scene 2");
});

test("a frame is not drawn once a newer request has gone, or its part has changed", () => {
  const overtaken = new Page();
  overtaken.move(1);
  overtaken.move(2);
  assert.equal(overtaken.on({ type: "answer", channel: overtaken.seen.channels.page }), "frame scene 2");
  overtaken.on({ type: "frameArrived", asked: overtaken.unanswered[0].asked });
  assert.deepEqual(overtaken.effects, []);

  const changed = new Page();
  changed.move(1);
  const { channels } = new Page({ frames: [] }).seen;
  assert.equal(changed.on({ type: "frameArrived", asked: changed.unanswered[0].asked }, { channels }), "rerun scene 1");
  assert.equal(changed.effect("drawFrame"), undefined);
});

test("a part that gets no answer is dimmed, and the page is asked instead", () => {
  const page = new Page();
  page.settle(1);
  assert.equal(page.ring("patience"), "rerun page 1");
  assert.ok(page.effect("markUnanswered").isUnanswered);
});

test("a server that is merely busy, or has answered, is not asked for more", () => {
  const [busy, prompt] = [new Page(), new Page()];
  busy.settle(1);
  busy.on({ type: "look" }, { isRunning: true });
  assert.equal(busy.ring("patience"), undefined);
  prompt.settle(1);
  prompt.answer();
  assert.equal(prompt.ring("patience"), undefined);
});

test("a change interrupts a slow tab by running the page", () => {
  assert.equal(new Page({ isRunning: true }).settle(1), "rerun page 1");
});

test("a final value waits for a fresh request, and overtakes a stale one", () => {
  const page = new Page({ canWait: false });
  page.settle(1);
  assert.equal(page.settle(2), undefined);
  page.on({ type: "look" }, { now: PATIENCE_MS.page + 1 });
  assert.equal(page.settle(3), "rerun page 3");
});

test("actions go one at a time, each from the values that the last one left", () => {
  const page = new Page();
  page.on({ type: "settle", action: { action: "first" } });
  const { draft } = page.effect("rerun");
  assert.equal(draft.action, "first");
  assert.equal(page.on({ type: "settle", action: { action: "second" } }), undefined);
  assert.equal(page.answer({ acted: draft.serial, accepted: price(7), refusal: "" }), undefined);
  const { values, outcome } = page.effect("finishAction");
  assert.deepEqual(outcome, { before: {}, changed: true, refusal: "" });
  assert.equal(page.on({ type: "look" }, { values }), "rerun page 7");
  assert.equal(page.effect("rerun").draft.action, "second");
});

test("what is done without a connection is sent once it is back, in order", () => {
  const page = new Page({ isConnected: false });
  assert.equal(page.settle(1), undefined);
  assert.ok(page.effect("markUnanswered").isUnanswered);
  page.on({ type: "settle", action: { action: "click" } });
  page.on({ type: "settle", action: { errand: "memo" } }, { now: 60_000 });
  assert.equal(page.on({ type: "reconnect" }, { isConnected: true }), "rerun page 1");
  const { draft } = page.effect("rerun");
  assert.equal(draft.action, "click");
  page.answer({ acted: draft.serial, accepted: price(7) });
  assert.equal(page.on({ type: "look" }, { values: price(7) }), "rerun page 7");
  assert.equal(page.effect("rerun").draft.errand, "memo");
});

test("a value, an action or an errand that a cut swallowed is sent again", () => {
  for (const action of [null, { action: "click" }, { errand: "memo" }]) {
    const page = new Page();
    page.on({ type: "settle", action }, { values: price(1) });
    const { draft } = page.unanswered.shift();
    page.on({ type: "settle" }, { isConnected: false, now: 60_000 });
    assert.equal(page.on({ type: "reconnect" }, { isConnected: true }), "rerun page 1");
    assert.deepEqual(page.effect("rerun").draft, { ...draft, serial: draft.serial + 1 });
  }
});

test("an action is sent again if a restarted server answers from the address", () => {
  const page = new Page();
  page.on({ type: "settle", action: { action: "click" } });
  assert.equal(page.answer({ acted: null, isFromAddress: true }), "rerun page default");
  assert.equal(page.effect("rerun").draft.action, "click");
});

test("a page at rest runs once after a reconnection, as the server may be a new one", () => {
  const page = new Page();
  assert.equal(page.on({ type: "reconnect" }), "rerun page default");
  assert.equal(page.answer(), undefined);
});

test("a memo is of the latest value, even one that came during its refit, and changes none", () => {
  const page = new Page();
  page.settle(1);
  assert.equal(page.on({ type: "settle", action: { errand: "memo" } }), undefined);
  assert.equal(page.answer(), "rerun page 1");
  const overtaken = page.effect("rerun").draft;
  page.on({ type: "look" }, { now: PATIENCE_MS.page + 1 });
  assert.equal(page.settle(2), "rerun page 2");
  const { serial } = page.effect("rerun").draft;
  page.answer({ acted: overtaken.serial, memo: "of 1" });
  assert.equal(page.effect("finishAction"), undefined);
  page.answer({ acted: serial, memo: "of 2" });
  const { values, outcome } = page.effect("finishAction");
  assert.deepEqual([values, outcome], [null, { memo: "of 2" }]);
});

test("links and downloads are behind until the whole page has the draft", () => {
  const page = new Page();
  assert.ok(!isBehind(page.state, page.seen));
  assert.ok(isBehind(page.state, { ...page.seen, isConnected: false }));
  page.settle(1);
  page.answer();
  assert.ok(isBehind(page.state, page.seen));
  page.ring("retry");
  page.answer();
  assert.ok(!isBehind(page.state, page.seen));
});

test("nothing is sent on the way to another page, and what was held is forgotten", () => {
  const page = new Page({ isHere: false });
  assert.equal(page.move(1) ?? page.on({ type: "settle", action: { action: "late" } }) ?? page.move(2), undefined);
  page.on({ type: "leave" });
  assert.equal(page.on({ type: "look" }, { isHere: true }), undefined);
});

test("however moves, releases, scrolls, cuts and answers interleave, the page ends on the last value", () => {
  let seed = 1;
  const pick = (options) => options[(seed = (seed * 48_271) % 2_147_483_647) % options.length];
  const views = [["scene"], ["tab"], ["scene", "tab"]];
  for (let trial = 0; trial < 300; trial++) {
    const page = new Page({ frames: pick([[], ...views]), canWait: pick([true, false]) });
    const deeds = [
      () => page.move(pick([1, 2, 3]), { ...PRICE, isInTab: pick([true, false]) }),
      () => page.settle(pick([1, 2, 3, undefined])),
      () => page.on({ type: pick(["look", "catchUp"]) }, { inView: pick(views) }),
      () => page.unanswered.length && page.answer(),
      () => page.timers.retry && page.ring("retry"),
      () => (page.unanswered = []) && page.on({ type: "reconnect" }),
    ];
    for (let count = 0; count < 30; count++) pick(deeds)();
    const last = pick([1, 2, 3]);
    page.settle(last);
    for (let turn = 0; page.unanswered.length || page.timers.retry; turn++) {
      assert.ok(turn < 30, `Trial ${trial} never comes to rest.`);
      if (page.unanswered.length) page.answer();
      else page.ring("retry");
    }
    for (const { scope, accepted, dragging } of Object.values(page.seen.channels)) {
      const shown = [accepted, page.state.framed[scope] ?? accepted, dragging];
      assert.deepEqual(shown, [price(last), price(last), false], `Trial ${trial}, ${scope}`);
    }
  }
});
