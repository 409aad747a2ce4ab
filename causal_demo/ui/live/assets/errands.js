// Presses that need the server to have heard the draft: the memo, downloads, and links that it wrote.

function askForMemo(button) {
  button.ariaBusy = true;
  const done = ({ memo }) => {
    if (!memo) return askForMemo(button);
    button.ariaBusy = false;
    const href = URL.createObjectURL(new Blob([memo.html], { type: "text/html" }));
    element("a", { href, download: memo.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  settle({}, { errand: "memo", done });
}

const SERVER_WRITTEN = `a[href*='?']:not([data-settings]), ${streamlit.downloadButton}`;

// The server may replace the element, so it is found again by its words.
function pressOnceCaughtUp(target, event) {
  const [root, words] = [target.getRootNode(), target.textContent];
  const press = () =>
    [...root.querySelectorAll(target.localName)]
      .find((fresh) => fresh.textContent === words)
      ?.dispatchEvent(new MouseEvent("click", event));
  // Elements that came with the answer may not have been drawn yet.
  settle({}, { errand: "catch-up", done: () => setTimeout(press, 50) });
}

function onPress(event) {
  const [memo, written] = [pressed(event, "[data-memo]"), pressed(event, SERVER_WRITTEN)];
  if (memo && memo.ariaBusy !== "true") askForMemo(memo);
  if (written && event.isTrusted && isBehind(schedule, browserNow())) {
    stop(event);
    pressOnceCaughtUp(written, event);
  }
}

window.addEventListener("click", onPress, true);
