// Shows the server's drawing. A redraw keeps the keyboard's place and the scroll position.
function redraw(holder, markup) {
  if (holder.markup === markup) return;
  const focused = holder.contains(document.activeElement) && document.activeElement.dataset.act;
  const { scrollLeft, scrollTop } = holder.querySelector(".canvas") ?? {};
  holder.innerHTML = holder.markup = markup;
  if (scrollLeft || scrollTop) holder.querySelector(".canvas").scrollTo(scrollLeft, scrollTop);
  for (const node of focused ? holder.querySelectorAll("[data-act]") : []) {
    if (node.dataset.act === focused) node.focus({ preventScroll: true });
  }
}

function afterThePress(resolve) {
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => setTimeout(resolve), { once: true });
}

export default function ({ data, parentElement }) {
  let holder = parentElement.querySelector("[data-live]");
  if (!holder) {
    holder = parentElement.appendChild(document.createElement("div"));
    holder.dataset.live = "";
    // A variable that is redrawn in mid-press would lose its click.
    holder.onpointerdown = ({ button }) => button || (holder.released = new Promise(afterThePress));
  }
  Promise.resolve(holder.released).then(() => redraw(holder, data.markup));
}
