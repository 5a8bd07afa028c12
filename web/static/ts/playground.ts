// What only the playground needs of a script: its menu of examples, and scrolling to the panel that a link names.
import { closest } from "./dom";
import { scrollerOf } from "./steady";

export function wirePlayground(root: HTMLElement): void {
  wireMenu(root);
  followSought(root);
}

function wireMenu(root: HTMLElement): void {
  const close = (andFocus: boolean): void => {
    const menu = root.querySelector<HTMLDetailsElement>("[data-menu][open]");
    if (!menu) return;
    menu.open = false;
    if (andFocus) menu.querySelector("summary")?.focus();
  };
  root.addEventListener("click", (event) => closest(event, "[data-menu] a") && close(true));
  root.addEventListener("keydown", (event) => event.key === "Escape" && close(true));
  for (const type of ["pointerdown", "focusin"]) {
    root.addEventListener(type, (event) => closest(event, "[data-menu]") ?? close(false));
  }
}

function followSought(root: HTMLElement): void {
  let shown: HTMLElement | null = null;
  root.addEventListener("after-change", () => {
    const sought = root.querySelector<HTMLElement>("[data-sought]");
    if (sought && sought !== shown) {
      const scroller = scrollerOf(sought);
      // The page scrolls under the sentence, which stays in sight.
      const sentence = root.querySelector<HTMLElement>(".told")?.offsetHeight ?? 0;
      const top = scroller === document.scrollingElement ? sentence : scroller?.getBoundingClientRect().top;
      scroller?.scrollBy(0, sought.getBoundingClientRect().top - (top ?? 0));
    }
    shown = sought;
  });
}
