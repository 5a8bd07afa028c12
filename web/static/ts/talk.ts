// Presents a deck. The page holds every slide and each step's link, so this only chooses which is showing.
import { closest, isField, make } from "./dom";
import type { WidgetElement } from "./element";
import { calm } from "./motion";
import { isText } from "./widget";

const turns: Record<string, number> = { ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1 };

const stepsOf = (slide: HTMLElement): HTMLElement[] => [...slide.querySelectorAll<HTMLElement>("[data-step]")];
const figureOf = (slide?: HTMLElement): WidgetElement | undefined =>
  slide?.querySelector<WidgetElement>("lsm-widget") ?? undefined;

/** In a deck the slide has its own line, so a drawing drops its sentences and takes their room. */
const figureStyles = `
  .lsm.slide { display: flex; flex-direction: column; justify-content: center; background: none; }
  .lsm.slide > .widget { flex: none; }
  .slide:has(.picture) :is(.stepper, .finding, .deeds) { display: none; }
  .slide .widget .picture.widest { max-height: 22em; }
`;

/** Runs a drawing's clock from its start, if it has one. */
function run(figure?: WidgetElement): void {
  const shadow = figure?.shadowRoot;
  if (!shadow?.querySelector("[data-playing]")) shadow?.querySelector<HTMLElement>("[data-run]")?.click();
}

/** The clicker goes through every page of a figure, unless the slide's steps say which to show. */
const choosesPages = (slide: HTMLElement): boolean => slide.querySelector('[data-step*="ui.page="]') !== null;
/** A figure takes a page past its end for its last. */
const lastPage = "&ui.page=10000";

/** Turns to another page of a slide's figure, and reports whether there was one. */
function turnPage(slide: HTMLElement, by: number): boolean {
  if (choosesPages(slide)) return false;
  const shadow = figureOf(slide)?.shadowRoot;
  const button = shadow?.querySelector<HTMLElement>(`[data-page-by="${by}"][aria-disabled="false"]`);
  button?.click();
  return Boolean(button);
}

/** Makes a slide's words and pictures smaller until they fit it. */
function fit(words: HTMLElement): void {
  const overflows = (): boolean => words.scrollHeight > words.clientHeight || words.scrollWidth > words.clientWidth;
  for (let percent = 100; percent >= 30; percent -= 2) {
    words.style.setProperty("--fit", String(percent / 100));
    if (!overflows()) return;
  }
}

class Deck {
  readonly #root: HTMLElement;
  readonly #slides: HTMLElement[];
  #slide: HTMLElement;
  #step = 0;
  #notes: Window | null = null;
  #began = 0;
  /** The figure to run as soon as the engine has drawn its step. */
  #awaited?: WidgetElement;
  readonly #onKey = (event: KeyboardEvent): void => this.#press(event);

  constructor(root: HTMLElement) {
    this.#root = root;
    this.#slides = [...root.querySelectorAll<HTMLElement>("[data-slide]")];
    this.#slide = this.#slides[0] ?? root;
    const styles = new CSSStyleSheet();
    styles.replaceSync(figureStyles);
    for (const slide of this.#slides) figureOf(slide)?.shadowRoot?.adoptedStyleSheets.push(styles);
    for (const words of root.querySelectorAll<HTMLElement>(".words")) {
      new ResizeObserver(() => fit(words)).observe(words);
    }
    root.addEventListener("lsm-change", ({ target }) => {
      if (target !== this.#awaited) return;
      run(this.#awaited);
      this.#awaited = undefined;
    });
    root.addEventListener("click", (event) => this.#click(event));
    // The deck hears each key first, since a figure that was clicked has the focus and would take the clicker's.
    document.addEventListener("keydown", this.#onKey, { capture: true });
    document.addEventListener("fullscreenchange", () => {
      if (!document.fullscreenElement) this.#leave(); // the browser keeps that Escape for itself
    });
  }

  get #isPresenting(): boolean {
    return this.#root.hasAttribute("data-presenting");
  }

  #click(event: MouseEvent): void {
    const step = closest(event, "[data-step]");
    const slide = step?.closest<HTMLElement>("[data-slide]");
    const turn = closest(event, "[data-turn]");
    const term = closest<HTMLAnchorElement>(event, "a.term");
    if (term) {
      event.preventDefault();
      document.getElementById(term.hash.slice(1))?.showPopover();
    }
    if (step && slide) this.#show(slide, stepsOf(slide).indexOf(step));
    if (turn) this.#turn(Number(turn.dataset["turn"]));
    if (closest(event, "[data-begin]")) this.#begin();
    if (closest(event, "[data-leave]")) this.#leave();
    if (closest(event, "[data-notes]")) this.#openNotes();
  }

  #press(event: KeyboardEvent): void {
    if (!this.#isPresenting || event.altKey || event.ctrlKey || event.metaKey) return;
    const target = event.composedPath()[0];
    const isOnButton = target instanceof HTMLButtonElement || target instanceof HTMLAnchorElement;
    if (isOnButton && (event.key === " " || event.key === "Enter")) return;
    const isTyping = isField(target) && isText(target);
    if (isTyping && !event.key.startsWith("Page")) return;
    const by = turns[event.key];
    if (by !== undefined) this.#turn(by);
    else if (event.key === "Enter") run(figureOf(this.#slide));
    else if (event.key === "Home") this.#show(this.#slides[0], 0);
    else if (event.key === "End") this.#show(this.#slides.at(-1), 0);
    else if (event.key === "Escape") this.#leave();
    else if (!figureOf(this.#slide)?.press(event)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** Presents from the slide that is at the top of the page. */
  #begin(): void {
    const inSight = this.#slides.find((slide) => slide.getBoundingClientRect().bottom > innerHeight / 3);
    this.#began ||= Date.now();
    this.#root.toggleAttribute("data-presenting", true);
    this.#show(inSight, 0);
    this.#root.tabIndex = -1;
    this.#root.focus();
    // Where the browser refuses, as on a phone, the deck fills the window instead.
    if (document.fullscreenEnabled) this.#root.requestFullscreen().catch(() => undefined);
  }

  #leave(): void {
    if (!this.#isPresenting) return;
    this.#root.removeAttribute("data-presenting");
    if (document.fullscreenElement) void document.exitFullscreen();
    this.#slide.scrollIntoView();
    this.#root.querySelector<HTMLElement>("[data-begin]")?.focus({ preventScroll: true });
  }

  /** Moves through a figure's pages, then through the slide's steps, and then to its neighbour. */
  #turn(by: number): void {
    if (turnPage(this.#slide, by)) return;
    const isGoingBack = by < 0;
    if (stepsOf(this.#slide)[this.#step + by]) return this.#show(this.#slide, this.#step + by, isGoingBack);
    const next = this.#slides[this.#slides.indexOf(this.#slide) + by];
    if (next) this.#show(next, isGoingBack ? Math.max(0, stepsOf(next).length - 1) : 0, isGoingBack);
  }

  #show(slide: HTMLElement | undefined, index: number, isGoingBack = false): void {
    if (!slide) return;
    this.#slide = slide;
    this.#step = index;
    for (const other of this.#slides) other.toggleAttribute("data-current", other === slide);
    const steps = stepsOf(slide);
    const step = steps[index];
    for (const other of steps) other.ariaCurrent = String(other === step);
    if (step) slide.querySelector("[data-line]")?.replaceChildren(...step.cloneNode(true).childNodes);
    this.#root.querySelector<HTMLElement>(":popover-open")?.hidePopover();
    const link = step?.dataset["step"] ?? "";
    this.#showFigure(figureOf(slide), isGoingBack && !choosesPages(slide) ? link + lastPage : link);
    this.#writeNotes();
  }

  /** Sets a figure as its step has it. For an audience it then runs by itself, so that a clicker is enough. */
  #showFigure(figure: WidgetElement | undefined, link: string): void {
    this.#awaited = this.#isPresenting && !calm.matches ? figure : undefined;
    // A figure loads when its link changes, and it must load even if only a click has moved it from that link.
    figure?.removeAttribute("link");
    figure?.setAttribute("link", link);
  }

  #openNotes(): void {
    this.#notes = open("", "lsmlab-notes", "popup,width=640,height=720");
    const status = this.#root.querySelector("[data-deck-status]");
    if (!this.#notes) {
      if (status) status.textContent = "The browser did not open the window. Allow pop-ups for this page.";
      return;
    }
    // The window has no style sheet of its own, and a clicker must work whichever window has the focus.
    this.#notes.document.title = "Notes";
    this.#notes.document.body.style.cssText = "margin: 24px; font: 22px/1.45 sans-serif";
    this.#notes.document.addEventListener("keydown", this.#onKey); // adding it again changes nothing
    this.#writeNotes();
  }

  #writeNotes(): void {
    if (!this.#notes || this.#notes.closed) return;
    const number = this.#slides.indexOf(this.#slide) + 1;
    const titleOf = (slide?: HTMLElement): string => slide?.querySelector("h2")?.textContent ?? "the end";
    const minutes = this.#began ? Math.floor((Date.now() - this.#began) / 60_000) : 0;
    const next = stepsOf(this.#slide)[this.#step + 1]?.textContent ?? titleOf(this.#slides[number]);
    this.#notes.document.body.replaceChildren(
      make("p", { textContent: `Slide ${number} of ${this.#slides.length}, reached in minute ${minutes}` }),
      make("h2", { textContent: titleOf(this.#slide) }),
      this.#slide.querySelector("[data-script] > div")?.cloneNode(true) ?? "",
      make("hr", {}),
      make("p", { textContent: `Next: ${next}` }),
    );
  }
}

/** Brings the page's deck to life, if it has one. */
export function wireDeck(): void {
  const root = document.querySelector<HTMLElement>("[data-deck]");
  if (root) void new Deck(root);
}

/** The offline page keeps its deck in a template until it is wanted, and then shows it in the playground's place. */
export function wireOfflineDeck(): void {
  const template = document.querySelector<HTMLTemplateElement>("template[data-talk]");
  const button = document.querySelector<HTMLElement>("[data-give-talk]");
  if (!template || !button) return;
  const toggle = (): void => {
    if (template.isConnected) {
      template.replaceWith(document.importNode(template.content, true));
      wireDeck();
    }
    button.ariaPressed = String(document.body.toggleAttribute("data-talking"));
  };
  button.addEventListener("click", toggle);
  if (template.dataset["talk"] === "first") toggle();
}
