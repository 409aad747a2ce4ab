// Edits in the order that they were made, and the way back from them. It has no DOM.

// Longer than a busy server takes, since sending the next edit gives up on the one before.
const ANSWER_PATIENCE_MS = 30_000;

// `send({ action or values, done })` asks the server, as ui/live/assets/draft.js does.
// `onChange` hears of each answer, and of giving up on one.
export function createHistory(send, onChange, patienceMs = ANSWER_PATIENCE_MS) {
  const stacks = { undo: [], redo: [] };
  const turns = []; // The first is under way. Undo must wait for an edit before it can return from it.

  function takeTurn() {
    const turn = turns[0];
    const finish = () => {
      clearTimeout(patience);
      if (turns[0] === turn && turns.shift() && turns.length) takeTurn();
      onChange();
    };
    const patience = setTimeout(finish, patienceMs);
    turn(finish);
  }

  const inTurn = (turn) => turns.push(turn) === 1 && takeTurn();

  return {
    isBusy: () => turns.length > 0,
    can: (way) => stacks[way].length > 0,

    edit: (action, answered) =>
      inTurn((finish) => {
        const done = (outcome) => {
          if (outcome.changed) {
            stacks.undo.push(outcome.before);
            stacks.redo = [];
          }
          finish();
          answered(outcome);
        };
        send({ action, done });
      }),

    travel: (way, answered) =>
      inTurn((finish) => {
        if (!stacks[way].length) return finish();
        const done = ({ before }) => {
          stacks[way === "undo" ? "redo" : "undo"].push(before);
          finish();
          answered();
        };
        send({ values: stacks[way].pop(), done });
      }),
  };
}
