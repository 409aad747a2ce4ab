// Shows the server's drawing. A redraw keeps the keyboard's place and the scroll position.
function redraw(frame, markup) {
  if (frame.markup === markup) return;
  const focused = frame.contains(document.activeElement) && document.activeElement.dataset.act;
  const { scrollLeft, scrollTop } = frame.querySelector(".canvas") ?? {};
  frame.innerHTML = frame.markup = markup;
  if (scrollLeft || scrollTop) frame.querySelector(".canvas").scrollTo(scrollLeft, scrollTop);
  for (const node of focused ? frame.querySelectorAll("[data-act]") : []) {
    if (node.dataset.act === focused) node.focus({ preventScroll: true });
  }
}

function afterThePress(resolve) {
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => setTimeout(resolve), { once: true });
}

export default function ({ data, parentElement }) {
  let frame = parentElement.querySelector("[data-live]");
  if (!frame) {
    frame = parentElement.appendChild(document.createElement("div"));
    frame.dataset.live = "";
    // A variable that is redrawn in mid-press would lose its click.
    frame.onpointerdown = ({ button }) => button || (frame.released = new Promise(afterThePress));
  }
  Promise.resolve(frame.released).then(() => redraw(frame, data.markup));
}
