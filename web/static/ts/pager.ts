// Fits any figure to a slide's stage: in slightly smaller type if that is enough, and otherwise in pages.
// Only a browser can measure text, so the engine keeps the page's number and nothing more.
import { make } from "./dom";
import type { Widget } from "./widget";

/** In px: the stage's height within its margins, and sizes of type. */
const room = 640;
const usualType = 24;
const readableType = 20;
const smallestType = 10;

/** A part taller than this, in px, may be divided between pages. */
const tallestWhole = 160;
/** These are never divided. */
const indivisible = ".drawing, .rows, svg, tr, li, p, label, pre, dl";
/** These stand on every page that has any of what they head. A group's title goes with its own bars. */
const headers = ".sheet-title, thead, summary, .group, .beside > * > .heading:first-child";

export class Pager {
  readonly bar = make("div", { className: "pager", hidden: true });
  readonly #widget: Widget;
  readonly #count = make("span", { role: "status" });
  /** Each of these shows one page. */
  #pages: (() => void)[] = [];
  #page = 0;
  /** Turns that the engine has not answered yet. Until it has, its page's number is out of date. */
  #unanswered = 0;

  constructor(widget: Widget) {
    this.#widget = widget;
    this.bar.append(this.#button(-1, "‹", "Previous page"), this.#count, this.#button(1, "›", "Next page"));
  }

  #button(by: number, sign: string, ariaLabel: string): HTMLElement {
    const button = make("button", { type: "button", textContent: sign, ariaLabel });
    button.dataset["pageBy"] = String(by); // a deck's clicker presses it
    button.addEventListener("click", () => this.turn(by));
    return button;
  }

  /** Moves one page either way, and reports whether there was one. */
  turn(by: number): boolean {
    const page = this.#page + by;
    if (page < 0 || page >= this.#pages.length) return false;
    this.#show(page);
    this.#unanswered++;
    const answer = this.#widget.edit({ name: "ui.page", value: page === 0 ? "" : String(page + 1) });
    void answer.finally(() => this.#unanswered--);
    return true;
  }

  /** Divides the figure afresh. Off a slide it is left whole. */
  fit(isSlide: boolean): void {
    const { root } = this.#widget;
    root.style.fontSize = "";
    for (const hidden of root.querySelectorAll("[data-off-page]")) hidden.removeAttribute("data-off-page");
    this.#pages = isSlide ? paginate(root) : [];
    const kept = Number(root.querySelector<SVGElement>("[data-page]")?.dataset["page"] ?? 1) - 1;
    const asked = this.#unanswered > 0 ? this.#page : kept;
    this.#show(Math.max(0, Math.min(asked, this.#pages.length - 1)));
  }

  #show(page: number): void {
    this.#page = page;
    this.#pages[page]?.();
    this.bar.hidden = this.#pages.length < 2;
    for (const button of this.bar.querySelectorAll("button")) {
      button.ariaDisabled = String(!this.#pages[page + Number(button.dataset["pageBy"])]);
    }
    this.#count.textContent = `${page + 1} / ${this.#pages.length}`;
  }
}

const fits = (root: HTMLElement): boolean => root.offsetHeight <= room;

/** Makes the type smaller, down to a limit, until the figure fits. A widget measures everything in em. */
function shrink(root: HTMLElement, least: number): boolean {
  for (let size = usualType; size >= least; size--) {
    root.style.fontSize = size === usualType ? "" : `${size}px`;
    if (fits(root)) return true;
  }
  return false;
}

function paginate(root: HTMLElement): (() => void)[] {
  const hasCode = root.querySelector(".code, .listing") !== null;
  const keysStepIt = root.querySelector("[data-stepper]") !== null;
  const listing = root.querySelector<HTMLElement>(".listing");
  if (keysStepIt || listing) {
    shrink(root, smallestType);
    return listing && !keysStepIt ? scrolledPages(listing) : [];
  }
  if (shrink(root, hasCode ? usualType : readableType)) return [];
  root.style.fontSize = "";
  return piecedPages(root);
}

/** A listing's arrows cross its rows, so its pages are positions of its scroll bar. */
function scrolledPages(listing: HTMLElement): (() => void)[] {
  const count = Math.ceil((listing.scrollHeight - 2) / listing.clientHeight);
  return Array.from({ length: count }, (_, page) => () => listing.scrollTo(0, page * listing.clientHeight));
}

/** Divides a part into the pieces between which a page may end, and notes each box that it had to open. */
function divide(part: Element, boxes: Element[]): Element[] {
  const isSmall = part instanceof HTMLElement && part.offsetHeight > 0 && part.offsetHeight <= tallestWhole;
  if (isSmall || part.matches(indivisible) || part.childElementCount === 0) return [part];
  boxes.push(part);
  const isPiece = (child: Element): boolean => !child.matches(headers) && getComputedStyle(child).display !== "none";
  return [...part.children].filter(isPiece).flatMap((child) => divide(child, boxes));
}

function piecedPages(root: HTMLElement): (() => void)[] {
  const boxes: Element[] = [];
  const all = divide(root.querySelector("[data-view]") ?? root, boxes);
  const showOnly = (page: Element[]): void => {
    for (const piece of all) {
      const isOff = !page.includes(piece);
      piece.toggleAttribute("data-off-page", isOff);
      const label = piece.previousElementSibling; // a group of bars has its title beside it
      if (label?.matches(".group")) label.toggleAttribute("data-off-page", isOff);
    }
    for (const box of boxes) box.toggleAttribute("data-off-page", !page.some((piece) => box.contains(piece)));
  };

  let page: Element[] = [];
  const pages = [page];
  for (const piece of all) {
    showOnly([...page, piece]);
    if (page.length > 0 && !fits(root)) {
      // A heading goes with what it heads.
      const strands = page.length > 1 && page.at(-1)?.matches(".heading, .lane-title, h2") === true;
      page = strands ? page.splice(-1) : [];
      pages.push(page);
    }
    page.push(piece);
  }
  return pages.map((own) => () => {
    showOnly(own);
    shrink(root, smallestType); // one piece alone may be too tall
  });
}
