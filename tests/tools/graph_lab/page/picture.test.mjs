// Run by test_picture_scripts.py, or by: node --test tests/tools/graph_lab/page/picture.test.mjs
import assert from "node:assert/strict";
import { test } from "node:test";

const ASSETS = "../../../../causal_demo/tools/graph_lab/page/assets";
const { arrowBetween, clearPlace, dotAt, holds, keptWithin } = await import(`${ASSETS}/geometry.mjs`);
const { commandFor, hintFor, namesAfter, toolsFor, unusedName } = await import(`${ASSETS}/commands.mjs`);
const { createHistory } = await import(`${ASSETS}/history.mjs`);

const box = (x, y, width = 80, height = 40) => ({ x, y, width, height });
const VARIABLE = { names: ["a"], roles: ["hidden"], isAdjusted: null };
const ARROW = { names: ["a", "b"], roles: [], isAdjusted: null };

test("an arrow starts and ends just outside its boxes, whichever way it runs", () => {
  assert.deepEqual(arrowBetween(box(0, 0), box(200, 0), 10).shaft, [[45, 0], [145, 0]]);
  assert.deepEqual(arrowBetween(box(0, 0), box(0, -100), 10).head[0], [0, -75]);
  assert.deepEqual(arrowBetween(box(0, 0), dotAt({ x: 0, y: 100 }), 10).head[0], [0, 100]);
});

test("an arrow between boxes in one place can still be drawn", () => {
  assert.ok(Object.values(arrowBetween(box(5, 5), box(5, 5), 10)).flat(2).every(Number.isFinite));
});

test("a box is kept within its room", () => {
  assert.deepEqual(keptWithin(box(0, 0, 200, 200), box(500, 10)), box(60, 10));
});

test("a toolbar lies next to its variable, on a side where it covers no other", () => {
  const [room, size] = [box(0, 0, 400, 300), { width: 380, height: 40 }];
  for (const side of [-1, 1]) {
    const place = clearPlace(size, box(150, 0), room, [box(0, side * 60)]);
    assert.ok(holds(room, place));
    assert.ok(-side * place.y >= 40 && -side * place.y < 55);
  }
});

test("every tool has a key of its own, which is in the hint", () => {
  for (const part of [VARIABLE, ARROW]) {
    for (const tool of toolsFor(part)) {
      assert.deepEqual(commandFor({ key: tool.key.toLowerCase() }, part), tool);
      assert.ok(hintFor({ part, isByKeyboard: true }).includes(`${tool.key} `));
    }
  }
});

test("the browser keeps its shortcuts, and a held Delete deletes once", () => {
  assert.equal(commandFor({ key: "c", ctrlKey: true }, VARIABLE), null);
  assert.equal(commandFor({ key: "ArrowLeft", altKey: true }, VARIABLE), null);
  assert.deepEqual(commandFor({ key: "Delete", repeat: true }, VARIABLE), {});
  assert.deepEqual(commandFor({ key: "ArrowUp", repeat: true }, VARIABLE), { moves: [0, -10] });
});

test("an arrow follows its variables through a renaming and a deletion", () => {
  assert.deepEqual(namesAfter({ do: "rename", name: "b", to: "c" }, ARROW.names), ["a", "c"]);
  assert.deepEqual(namesAfter({ do: "reverse", name: "a", to: "b" }, ARROW.names), ["b", "a"]);
  assert.equal(namesAfter({ do: "remove", name: "b" }, ARROW.names), null);
  assert.deepEqual(namesAfter({ do: "disconnect", name: "a", to: "b" }, ["a"]), ["a"]);
});

test("a new variable is offered a name that is free", () => {
  assert.equal(unusedName(["variable 1", "variable 3"]), "variable 2");
});

function startHistory(patienceMs) {
  const sent = [];
  return [createHistory((request) => sent.push(request), () => {}, patienceMs), sent];
}

test("undo waits for the edit before it, and returns from that one", () => {
  const [history, sent] = startHistory();
  history.edit("move", () => {});
  history.travel("undo", () => {});
  assert.equal(sent.length, 1);
  sent[0].done({ changed: true, before: "start" });
  assert.equal(sent[1].values, "start");
  sent[1].done({ before: "moved" });
  assert.deepEqual([history.isBusy(), history.can("undo"), history.can("redo")], [false, false, true]);
});

test("a refused edit leaves nothing to undo", () => {
  const [history, sent] = startHistory();
  history.edit("loop", () => {});
  sent[0].done({ changed: false, refusal: "A loop." });
  history.travel("undo", () => {});
  assert.deepEqual([sent.length, history.isBusy()], [1, false]);
});

test("an edit that is never answered does not hold up the next", async () => {
  const sent = await new Promise((resolve) => {
    const history = createHistory(({ action }) => action === "next" && resolve(action), () => {}, 1);
    for (const action of ["lost", "next"]) history.edit(action, () => {});
  });
  assert.equal(sent, "next");
});
