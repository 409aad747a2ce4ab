// Shows the server's drawing. A redraw keeps the keyboard's place and the scroll position.
export default function ({ data, parentElement }) {
  let frame = parentElement.querySelector("[data-live]");
  if (!frame) {
    frame = parentElement.appendChild(document.createElement("div"));
    frame.dataset.live = "";
  }
  if (frame.markup === data.markup) return;
  const focused = frame.contains(document.activeElement) && document.activeElement.dataset.act;
  const { scrollLeft, scrollTop } = frame.querySelector(".canvas") ?? {};
  frame.innerHTML = frame.markup = data.markup;
  if (scrollLeft || scrollTop) frame.querySelector(".canvas").scrollTo(scrollLeft, scrollTop);
  for (const node of focused ? frame.querySelectorAll("[data-act]") : []) {
    if (node.dataset.act === focused) node.focus({ preventScroll: true });
  }
}
