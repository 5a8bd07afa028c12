// Keeps a figure in sight of the sentences that drive it.
import { calm } from "./motion";

/** The px of the window that a pinned figure should leave for its text, and that it must leave. */
const [ampleRoom, leastRoom] = [240, 170];
/** The px that are kept between a phrase and the window's edge, or a figure. */
const clearance = 16;

/**
 * Pins a scene's figure to the top of the window, whole if there is room. Otherwise its caption and controls scroll
 * away, and as much of its top as must.
 */
function pin(scene: HTMLElement): void {
  const boxOf = (part: string): DOMRect | undefined => scene.querySelector(part)?.getBoundingClientRect();
  const [widget, view, caption] = [".widget", ".view", "figcaption"].map(boxOf);
  if (!widget || !view || !caption) return;
  const controls = view.top - widget.top - clearance / 2;
  const whole = caption.bottom - caption.top + widget.height;
  const fitsWhole = whole <= innerHeight - ampleRoom;
  const trim = Math.max(controls, widget.height - (innerHeight - leastRoom));
  scene.dataset["pinned"] = fitsWhole ? "whole" : "trimmed";
  scene.style.setProperty("--trim", `${trim}px`);
  scene.style.setProperty("--pinned", `${fitsWhole ? whole : widget.height - trim}px`);
}

/** How many px of an element lie under its scene's pinned figure. */
function covered(element: Element): number {
  const scene = element.closest<HTMLElement>(".scene[data-pinned]");
  const cover = scene?.querySelector(scene.dataset["pinned"] === "whole" ? "figure" : ".widget");
  if (!cover || cover.contains(element)) return 0;
  return cover.getBoundingClientRect().bottom - element.getBoundingClientRect().top;
}

export function pinFigures(): void {
  const scenes = [...document.querySelectorAll<HTMLElement>(".scene")];
  const sizes = new ResizeObserver(() => scenes.forEach(pin));
  for (const scene of scenes) sizes.observe(scene);
  addEventListener("resize", () => scenes.forEach(pin));
  // The keyboard may reach a phrase or a link that has gone under its figure.
  document.addEventListener("focusin", ({ target }) => {
    const byKeyboard = target instanceof Element && target.matches(":focus-visible");
    if (byKeyboard && covered(target) > 0) scrollBy(0, -covered(target) - clearance);
  });
}

/** Makes a phrase's change, and then shows as much of its figure as can be shown without losing the phrase. */
export async function reveal(phrase: HTMLElement, widget: HTMLElement, change: () => Promise<void>): Promise<void> {
  const before = phrase.getBoundingClientRect().top;
  let readerMoved = false;
  const waiting = new AbortController();
  for (const type of ["wheel", "touchmove", "keydown"]) {
    addEventListener(type, () => (readerMoved = true), { signal: waiting.signal, passive: true, capture: true });
  }
  await change();
  waiting.abort();
  const scene = phrase.closest<HTMLElement>(".scene");
  if (readerMoved) return;
  if (scene) pin(scene);
  scrollBy(0, phrase.getBoundingClientRect().top - before); // the figure's height may have changed
  const view = widget.querySelector(".view") ?? widget;
  const above = scene?.dataset["pinned"] ? 0 : clearance - view.getBoundingClientRect().top;
  const wanted = Math.max(above, covered(phrase) > 0 ? covered(phrase) + clearance : 0);
  const up = Math.min(wanted, innerHeight - phrase.getBoundingClientRect().bottom - clearance);
  if (up > 0) scrollBy({ top: -up, behavior: calm.matches ? "auto" : "smooth" });
}
