// Keeps what the reader has just pressed under the pointer, whatever the edit does to the page.
import { closest } from "./dom";
import { beforeSlide } from "./motion";

export function wireSteady(root: HTMLElement): void {
  holdRows(root);
  holdPressed(root);
}

/** The markup lists modules in boot order. Once one is pressed, they keep their places until the pointer leaves. */
function holdRows(root: HTMLElement): void {
  let held: HTMLElement[] = [];
  const release = (): void => {
    if (held.length === 0) return;
    const slide = beforeSlide(root);
    for (const row of held.splice(0)) row.removeAttribute("style");
    slide();
  };
  root.addEventListener("pointerdown", (event) => {
    const list = closest(event, ".order ol");
    if (!list) return release();
    if (held.length > 0) return;
    held = [...list.querySelectorAll("li")];
    held.forEach((row, place) => (row.style.order = String(place)));
  });
  // A finger leaves as soon as it lifts, so its rows wait for a touch elsewhere.
  root.addEventListener("pointerleave", (event) => {
    const leavesList = event.target instanceof Element && event.target.matches(".order ol");
    if (leavesList && event.pointerType !== "touch") release();
  }, { capture: true });
  for (const type of ["keydown", "dragstart", "restart"]) root.addEventListener(type, release);
}

/** When something above a pressed control grows or shrinks, the playground scrolls by as much. */
function holdPressed(root: HTMLElement): void {
  let pressed: HTMLElement | null = null;
  let top = 0;
  root.addEventListener("pointerdown", (event) => {
    pressed = closest(event, ".playground :is(button, label)");
  });
  for (const type of ["keydown", "restart"]) root.addEventListener(type, () => (pressed = null));
  root.addEventListener("before-change", () => {
    top = pressed?.getBoundingClientRect().top ?? 0;
  });
  root.addEventListener("after-change", () => {
    if (!pressed?.checkVisibility()) return;
    scrollerOf(pressed)?.scrollBy(0, pressed.getBoundingClientRect().top - top);
  });
}

/** An embedded playground never scrolls its host's page. */
export function scrollerOf(element: HTMLElement): Element | null {
  const pane = element.closest(".side, .panel, .listing");
  if (pane && getComputedStyle(pane).overflowY === "auto") return pane;
  return element.getRootNode() === document ? document.scrollingElement : null;
}
