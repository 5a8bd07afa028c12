// Movement that follows an edit. None of it happens unprompted.

export const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** How long a module takes to slide to its new place, in ms. */
const sliding = 200;

interface Move {
  item: HTMLElement;
  from: DOMPoint;
  to: DOMPoint;
}

const placeOf = (item: HTMLElement): DOMPoint => new DOMPoint(item.offsetLeft, item.offsetTop);

/** Notes where each module is, and returns the function that slides it from there after a change. */
export function beforeSlide(root: Element): () => void {
  const items = calm.matches ? [] : [...root.querySelectorAll<HTMLElement>(".order li, .track li[data-key]")];
  const before = items.map((item) => ({ item, from: placeOf(item) }));
  const slide = (): void => {
    // Everything is measured before anything moves, so the page is laid out once.
    const shown = before.filter(({ item }) => item.offsetParent !== null);
    const moves = shown.map(({ item, from }) => ({ item, from, to: placeOf(item) }));
    slideAll(moves.filter(({ from, to }) => from.x !== to.x || from.y !== to.y));
  };
  return () => requestAnimationFrame(slide);
}

let lastMove = -Infinity;
let slides: Animation[] = [];

/** Moves that come faster than a slide ends, as from a held key, are made at once. Their slides would pile up. */
function slideAll(moves: Move[]): void {
  if (moves.length === 0) return;
  const isHurried = performance.now() - lastMove < sliding;
  lastMove = performance.now();
  for (const slide of slides) slide.finish();
  slides = isHurried ? [] : moves.map(slideOne);
}

function slideOne({ item, from, to }: Move): Animation {
  const translate = [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"];
  return item.animate({ translate }, { duration: sliding, easing: "ease-out" });
}

/** Scrolls each listing, and never the page, to keep its current row and any wrong guess in view. */
export function followCurrent(root: Element): void {
  for (const listing of root.querySelectorAll<HTMLElement>(".listing:has(.current)")) {
    const rows = [...listing.querySelectorAll<HTMLElement>(".current, .guessed")];
    const rowHeight = rows[0]?.offsetHeight ?? 0;
    const top = (rows[0]?.offsetTop ?? 0) - rowHeight;
    const bottom = (rows.at(-1)?.offsetTop ?? 0) + 2 * rowHeight;
    const isInView = top >= listing.scrollTop && bottom <= listing.scrollTop + listing.clientHeight;
    if (!isInView) listing.scrollTop = (top + bottom - listing.clientHeight) / 2;
  }
}
