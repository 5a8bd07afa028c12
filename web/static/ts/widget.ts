// A widget sends edits to the engine and shows the HTML that comes back. It knows nothing of kernels.
import { type Field, fieldsOf, isField, make } from "./dom";
import { type Engine, LoadError } from "./engine";
import { beforeFocusMoves } from "./focus";
import { morph, resetField } from "./morph";
import { beforeSlide, followCurrent } from "./motion";
import { lacksPictures, onNewWidth, widthInSight } from "./pictures";
import type { Edit, Request, Response } from "./protocol";

export interface Change {
  response: Response;
  edits: Edit[];
}

let widgets = 0;

/** A radio button's name begins with its widget's id, to keep its group apart from other widgets'. */
export const fieldName = (field: Field | HTMLButtonElement): string => field.name.slice(field.name.indexOf(":") + 1);
export const isText = (field: Field): boolean => ["text", "search", "textarea"].includes(field.type);

export class Widget {
  readonly root: HTMLElement;
  readonly engine: Engine;
  view: string;
  link: string;
  /** Why the last edit was refused, if it was. */
  refusal = "";
  /** Called after each new result is on the page. */
  onChange: (change: Change) => void = () => undefined;
  onError: (message: string) => void = () => undefined;

  #state = "";
  #queue: Edit[] = [];
  #reload = false;
  #generation = 0;
  #working = Promise.resolve();
  #isDraining = false;
  #typing = "";

  constructor(root: HTMLElement, engine: Engine, view: string, link: string) {
    this.root = root;
    this.engine = engine;
    this.view = view;
    this.link = link;
    root.id ||= `lsm${++widgets}`;
    onNewWidth(root, () => this.#redraw());
  }

  #redraw(): void {
    if (!this.#state || !lacksPictures(this.root)) return;
    this.#reload = true;
    void this.#work();
  }

  /** Shows another link, or a state saved from an earlier result. */
  load(link: string, state = ""): Promise<void> {
    return this.#begin(link, state, []);
  }

  /** Shows a link with some edits made to it, whatever was done before. */
  restart(link: string, edits: Edit[]): Promise<void> {
    return this.#begin(link, "", edits);
  }

  #begin(link: string, state: string, edits: Edit[]): Promise<void> {
    this.root.dispatchEvent(new Event("restart")); // whatever was playing stops
    this.link = link;
    this.#state = state;
    this.#queue = [...edits];
    this.#reload = true;
    this.#generation++;
    this.#typing = "";
    this.root.ariaBusy = String(!this.engine.ready);
    return this.#work();
  }

  /** While the engine is busy, a newer value of a field replaces the one that waits. */
  edit(...edits: Edit[]): Promise<void> {
    for (const edit of edits) {
      const last = this.#queue.at(-1);
      const replaces = edit.typed && last?.typed && last.name === edit.name;
      if (replaces) this.#queue.pop();
      this.#queue.push(replaces && !last.goes_on ? { ...edit, goes_on: false } : edit);
      this.#typing = edit.typed ? edit.name : "";
    }
    return this.#work();
  }

  /** Asks the engine about the current state without changing the page. */
  ask(more: Partial<Request>): Promise<Response> {
    const { view, link, engine } = this;
    return engine.ask({ id: this.root.id, site: engine.site, view, link, state: this.#state, edits: [], ...more });
  }

  /** Loads the engine ahead of the first edit, and says so only if that fails. */
  async warm(): Promise<void> {
    try {
      await this.ask({});
    } catch (cause) {
      this.#reload = true;
      this.#fail(cause, []);
      throw cause;
    }
  }

  #work(): Promise<void> {
    if (!this.engine.ready) this.say("Loading the engine…");
    if (!this.#isDraining) this.#working = this.#drain();
    return this.#working;
  }

  /** The flag falls in the same moment as the queue is found empty, so no edit can slip in between and be left. */
  async #drain(): Promise<void> {
    this.#isDraining = true;
    while (this.#reload || this.#queue.length > 0) {
      const file = this.#queue.findIndex((edit) => edit.file); // a request carries at most one
      const edits = this.#queue.splice(0, file < 0 ? Infinity : file + 1);
      const generation = this.#generation;
      const reload = this.#reload;
      this.#reload = false;
      try {
        const answer = this.ask({ edits, shown: !reload, width: reload ? 0 : widthInSight(this.root) });
        await Promise.resolve(); // the request is now on its way, so measuring costs no time
        const slide = beforeSlide(this.root);
        const response = await answer;
        if (generation !== this.#generation) continue;
        this.#show(response, edits);
        slide();
      } catch (cause) {
        if (generation !== this.#generation) continue;
        this.#reload = reload;
        this.#isDraining = false;
        return this.#fail(cause, edits);
      }
    }
    this.#isDraining = false;
  }

  #fail(cause: unknown, edits: Edit[]): void {
    const message = cause instanceof LoadError
      ? `The engine could not be loaded: ${cause.message}. What you typed is kept.`
      : "The engine crashed and will be restarted. What you typed is kept.";
    this.#queue.unshift(...edits);
    const retry = make("button", { type: "button", textContent: "Try again" });
    retry.addEventListener("click", () => void this.#work());
    this.say(message, retry);
    this.onError(message);
  }

  #show(response: Response, edits: Edit[]): void {
    // The engine renders what was typed, but the reader may have typed on since.
    const holds = (field: Field): boolean => {
      const name = fieldName(field);
      const isBeingTyped = name === this.#typing && isText(field);
      return isBeingTyped || this.#queue.some((edit) => edit.typed && edit.name === name);
    };
    const told = (): string | undefined => this.root.querySelector("[data-told]")?.textContent;
    const toldBefore = told();
    if (response.output) {
      this.#state = response.state;
      this.view = response.view;
      this.link = response.link;
      this.#replace(response.output, holds);
    } else {
      fieldsOf(this.root).filter((field) => !holds(field)).forEach(resetField);
    }
    this.root.ariaBusy = null;
    this.root.toggleAttribute("data-live", true);
    this.say(this.#message(response, edits.length > 0 && told() !== toldBefore));
    this.refusal = response.error;
    if (response.error) this.onError(response.error);
    if (response.output) this.onChange({ response, edits });
  }

  /** What the last edit has to say, or else why a field on screen is refused, unless that would hide news. */
  #message({ error, notice }: Response, hasNews: boolean): string {
    const refused = hasNews ? "" : this.root.querySelector<HTMLElement>("[data-refused]")?.dataset["refused"];
    const message = error || notice || (refused ?? "");
    return message.charAt(0).toUpperCase() + message.slice(1);
  }

  #replace(html: string, holds: (field: Field) => boolean): void {
    const restoreFocus = beforeFocusMoves(this.root);
    this.root.dispatchEvent(new Event("before-change"));
    morph(this.root, html, holds);
    this.root.dispatchEvent(new Event("after-change"));
    restoreFocus();
    followCurrent(this.root);
  }

  /** Puts a message, as text, in the status line. */
  say(message: string, action?: Node): void {
    let status = this.root.querySelector("[data-status]");
    if (!status) {
      status = this.root.appendChild(make("p", { className: "status", role: "status" }));
      status.setAttribute("data-status", "");
    }
    if (status.textContent === message) return;
    const bubble = document.createElement("span");
    const dismiss = make("button", { type: "button", className: "dismiss", ariaLabel: "Dismiss" });
    dismiss.addEventListener("click", () => bubble.remove());
    bubble.append(message, action ?? dismiss);
    status.replaceChildren(...(message ? [bubble] : []));
  }

  /** Whether an event's target is a field of this widget, and not of one inside it. */
  owns(target: EventTarget | null): target is Field {
    return isField(target) && target.closest(".widget") === this.root;
  }
}
