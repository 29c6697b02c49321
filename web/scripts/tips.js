// Shows a chart point's details under a pointer, a finger or the arrow keys.

/** How far from a point a pointer still means it, in pixels. */
const REACH = 28;
/** @type {Record<string, number | undefined>} */
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/**
 * @param {Element} plot
 * @param {Element | undefined} point
 */
function showTip(plot, point) {
  const tip = /** @type {HTMLElement} */ (plot.querySelector(".ws-tip"));
  const shown = plot.querySelector(".ws-active");
  if (shown === point) return;
  shown?.classList.remove("ws-active");
  tip.textContent = point?.getAttribute("data-tip") ?? "";
  if (!point) return;
  point.classList.add("ws-active");
  const frame = plot.getBoundingClientRect();
  const mark = point.getBoundingClientRect();
  const left = mark.left + mark.width / 2 - frame.left - tip.offsetWidth / 2;
  tip.style.left = `${Math.max(0, Math.min(left, frame.width - tip.offsetWidth))}px`;
  tip.style.top = `${mark.top - frame.top - tip.offsetHeight - 8}px`;
}

/** @param {PointerEvent} event */
function pointAt({ target, clientX, clientY }) {
  let nearest;
  let least = REACH;
  for (const point of /** @type {Element} */ (target).closest(".ws-panel")?.querySelectorAll("[data-tip]") ?? []) {
    const { left, right, top, bottom } = point.getBoundingClientRect();
    const distance = Math.hypot(Math.max(left - clientX, clientX - right, 0), Math.max(top - clientY, clientY - bottom, 0));
    // Frontier markers come last, so they win a tie with a faint dot.
    if (distance <= least) [nearest, least] = [point, distance];
  }
  return nearest;
}

/**
 * @param {Element} plot
 * @param {KeyboardEvent} event
 */
function stepTip(plot, event) {
  const step = STEPS[event.key];
  if (event.key === "Escape") showTip(plot, undefined);
  if (!step) return;
  event.preventDefault();
  const points = [...plot.querySelectorAll("[data-tip]:not(circle)"), ...plot.querySelectorAll("circle[data-tip]")];
  const current = points.findIndex((point) => point.classList.contains("ws-active"));
  const next = points.at(current < 0 ? 0 : (current + step) % points.length);
  next?.scrollIntoView({ block: "nearest" });
  showTip(plot, next);
}

/** @param {HTMLElement} root */
export function connectTips(root) {
  /**
   * @template {keyof HTMLElementEventMap} Type
   * @param {Type} type
   * @param {(plot: Element, event: HTMLElementEventMap[Type]) => void} handle
   */
  const listen = (type, handle) =>
    root.addEventListener(type, (event) => {
      const plot = root.querySelector(".ws-plot");
      if (plot) handle(plot, event);
    });
  listen("pointermove", (plot, event) => showTip(plot, pointAt(event)));
  listen("pointerdown", (plot, event) => showTip(plot, pointAt(event)));
  listen("pointerleave", (plot, event) => event.pointerType === "mouse" && showTip(plot, undefined));
  listen("focusout", (plot, event) => event.target === plot && showTip(plot, undefined));
  listen("keydown", (plot, event) => event.target === plot && stepTip(plot, event));
}
