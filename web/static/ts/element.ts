// <lsm-widget>: any view, in a shadow tree. docs/embedding.md is its manual.
import { closest, isField, make } from "./dom";
import type { Engine } from "./engine";
import { wire } from "./inputs";
import { followCurrent } from "./motion";
import { Pager } from "./pager";
import { step } from "./player";
import { wireLight } from "./pointer";
import { openShare } from "./share";
import { Widget } from "./widget";

/** Attributes that are one part of a link, and those that hold several, separated by semicolons. */
const single = ["preset", "kernel", "cmdline", "machine", "cpu", "caches", "dispatch", "bpf-keys", "hook", "syntax"];
const repeated = ["set", "do", "return"];
const stepKeys: Record<string, number> = {
  ArrowRight: 1, ArrowDown: 1, PageDown: 1,
  ArrowLeft: -1, ArrowUp: -1, PageUp: -1,
};
const slideWidth = 1280;

let engine: Engine;
let styles: CSSStyleSheet;

export function defineElement(shared: Engine): void {
  if (customElements.get("lsm-widget")) return;
  engine = shared;
  styles = new CSSStyleSheet();
  styles.replaceSync(WIDGET_CSS);
  customElements.define("lsm-widget", WidgetElement);
}

/** A deck may hide a slide that it has left in a way that lets the slide keep the focus, as reveal.js does. */
function isPutAway(element: HTMLElement): boolean {
  return element.closest("[hidden]") !== null || !element.checkVisibility({ opacityProperty: true });
}

export class WidgetElement extends HTMLElement {
  static readonly observedAttributes = ["view", "link", "params", "controls", "theme", "slide", ...single, ...repeated];

  #box = document.createElement("div");
  #frame = make("div", { className: "lsm" });
  #credit = make("a", { className: "credit", target: "_blank", rel: "noopener", textContent: "Open in lsmlab" });
  #widget = new Widget(make("div", { className: "widget" }), engine, "", "");
  #pager = new Pager(this.#widget);
  #active: string[] = [];
  #started = false;
  #stale = true;
  #nearby = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) this.#start();
  }, { rootMargin: "400px" });
  #resized = new ResizeObserver(() => {
    this.#fit();
    if (this.hasAttribute("slide")) this.#page(); // a deck may have kept it hidden, and so unmeasurable, until now
  });

  constructor() {
    super();
    const widget = this.#widget;
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [styles];
    this.#frame.append(widget.root, this.#credit, this.#pager.bar);
    shadow.appendChild(this.#box).append(this.#frame);
    wire(widget);
    wireLight(widget.root);
    widget.root.addEventListener("click", (event) => {
      if (closest(event, "[data-share]")) openShare(widget);
    });
    // Opening a sum makes a figure taller without an edit.
    widget.root.addEventListener("toggle", () => this.#page(), { capture: true });
    widget.onError = (message) => this.#report("lsm-error", { message });
    widget.onChange = ({ response }) => {
      this.#page();
      this.#active = response.active ?? [];
      if (engine.site) this.#credit.href = engine.site + response.home;
      this.#report("lsm-change", this.state);
    };
    this.addEventListener("keydown", (event) => {
      if (isPutAway(this)) return;
      const isUsed = isField(event.composedPath()[0]) || this.press(event);
      if (isUsed) event.stopPropagation(); // a deck around us must not act on it too
    });
  }

  connectedCallback(): void {
    this.#nearby.observe(this);
    this.#resized.observe(this);
  }

  disconnectedCallback(): void {
    this.#nearby.disconnect();
    this.#resized.disconnect();
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (old === value) return;
    // These two change only how the figure is shown, so it keeps whatever was done to it.
    if (name === "theme") this.#frame.dataset["theme"] = value ?? "";
    else if (name === "slide") this.#present(value !== null);
    else this.#stale = true;
    if (this.#started) queueMicrotask(() => this.#start()); // several attributes may change at once
  }

  /** The view, its link, and the modules that are active. */
  get state(): { view: string; link: string; active: string[] } {
    return { view: this.#widget.view, link: this.#widget.link, active: [...this.#active] };
  }

  /** Changes the state as its controls would, and resolves to the new one. */
  async set(values: Record<string, string | number>): Promise<WidgetElement["state"]> {
    this.#start();
    await this.#widget.edit(...Object.entries(values).map(([name, value]) => ({ name, value: String(value) })));
    return this.state;
  }

  /** Steps or pages a slide, and reports whether the key was used. At either end it is left for the deck. */
  press(event: KeyboardEvent): boolean {
    const by = stepKeys[event.key];
    if (!this.hasAttribute("slide") || by === undefined || event.altKey) return false;
    const used = step(this.#widget, by) || this.#pager.turn(by);
    if (used) event.preventDefault();
    return used;
  }

  #start(): void {
    this.#started = true;
    if (!this.#stale) return;
    this.#stale = false;
    this.#widget.view = this.getAttribute("view") || "lanes";
    void this.#widget.load(this.#link());
  }

  /** The link attribute, then the others: of two values for one key, the later wins. */
  #link(): string {
    const link = this.getAttribute("link") ?? "";
    const parts = [link.slice(link.indexOf("#") + 1)];
    const add = (key: string, value: string): number => parts.push(`${key}=${encodeURIComponent(value)}`);
    for (const name of single) {
      const value = this.getAttribute(name);
      if (value !== null) add(name, value);
    }
    for (const name of repeated) {
      const values = (this.getAttribute(name) ?? "").split(";").map((value) => value.trim());
      for (const value of values.filter(Boolean)) add(name, value);
    }
    for (const [key, value] of new URLSearchParams(this.getAttribute("params") ?? "")) add(`ui.${key}`, value);
    const controls = this.getAttribute("controls");
    if (controls) add("ui.controls", controls);
    if (this.hasAttribute("slide")) add("ui.slide", "1");
    return parts.join("&");
  }

  #present(on: boolean): void {
    this.#fit();
    if (!this.#stale) void this.#widget.edit({ name: "ui.slide", value: on ? "1" : "" });
  }

  #page(): void {
    this.#pager.fit(this.hasAttribute("slide"));
    followCurrent(this.#widget.root); // the type may have shrunk
  }

  #fit(): void {
    const slide = this.hasAttribute("slide");
    const scale = this.clientWidth / slideWidth;
    this.#frame.classList.toggle("slide", slide);
    this.#frame.tabIndex = slide ? 0 : -1;
    if (!slide) this.#frame.removeAttribute("tabindex");
    this.#frame.style.transform = slide ? `scale(${scale})` : "";
    this.#box.style.cssText = slide ? "aspect-ratio: 16 / 9; overflow: clip; contain: size" : "";
  }

  #report(type: string, detail: unknown): void {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
  }
}
