// The script of the site's own pages: it brings prerendered figures to life.
import { closest } from "./dom";
import { defineElement } from "./element";
import { Engine, hostedEngine } from "./engine";
import { bindHistory } from "./history";
import { catchUp, wire } from "./inputs";
import { pinFigures, reveal } from "./phrase";
import { wireLight } from "./pointer";
import { parseEdits } from "./protocol";
import { wireSearch } from "./search";
import { openShare } from "./share";
import { wireDeck } from "./talk";
import { Widget } from "./widget";

const siteRoot = new URL("..", (document.currentScript as HTMLScriptElement).src).href;
const engine = new Engine(hostedEngine(siteRoot));
const widgets = new Map<string, Widget>();

function adopt(root: HTMLElement): void {
  const start = root.dataset["link"] ?? "";
  const widget = new Widget(root, engine, root.dataset["widget"] ?? "", start);
  const figure = root.closest("figure");
  widgets.set(root.id, widget);
  wire(widget);
  (figure ?? root).addEventListener("click", (event) => {
    if (closest(event, "[data-share]")) openShare(widget);
    if (closest(event, "[data-reset]")) void widget.load(start);
  });
  if (!figure) bindHistory(widget);
  else {
    widget.onChange = ({ response, edits }) => {
      figure.querySelector("[data-reset]")?.toggleAttribute("disabled", edits.length === 0);
      figure.querySelector("[data-playground]")?.setAttribute("href", `${engine.site}playground/#${response.playground}`);
    };
  }
  catchUp(widget);

  // The engine is fetched once a figure is near, and nothing on the page moves when it arrives.
  const nearby = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    nearby.disconnect();
    prepare(widget).catch(() => undefined); // the widget has said what failed, or its first edit will
  }, { rootMargin: "200px" });
  nearby.observe(root);
}

async function prepare(widget: Widget): Promise<void> {
  await widget.warm();
  widget.root.toggleAttribute("data-ready", true);
}

/** A phrase shows what its sentence says: it acts on its figure's starting state, whatever the reader did before. */
function act(phrase: HTMLElement): void {
  const widget = widgets.get(phrase.dataset["figure"] ?? "");
  if (!widget) return;
  const edits = parseEdits(phrase.dataset["act"] ?? "");
  void reveal(phrase, widget.root, () => widget.restart(widget.root.dataset["link"] ?? "", edits));
}

/** "Open in lsmlab" under a case study leads to its page, whose first figure then takes the link's settings. */
function openLinkedFigure(): void {
  const link = location.hash.slice(1);
  const view = new URLSearchParams(link).get("ui.view");
  const widget = [...widgets.values()].find((each) => each.view === view && each.root.closest("figure"));
  void widget?.load(link);
  widget?.root.scrollIntoView({ block: "center" });
}

function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const dark = dataset["theme"] ? dataset["theme"] === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset["theme"] = dark ? "light" : "dark";
  try {
    localStorage.setItem("theme", dataset["theme"]);
  } catch {
    // The choice then lasts for this page only.
  }
}

defineElement(engine);
wireLight(document.body);
wireSearch();
wireDeck();
document.querySelectorAll<HTMLElement>("[data-widget]").forEach(adopt);
openLinkedFigure();
pinFigures();
document.addEventListener("click", (event) => {
  const phrase = closest(event, ".act");
  if (phrase) act(phrase);
  if (closest(event, "[data-toggle-theme]")) toggleTheme();
});
// A phrase is a span, so that it can wrap like the text around it; it must still work as a button.
document.addEventListener("keydown", (event) => {
  const phrase = closest(event, ".act");
  if (!phrase || (event.key !== "Enter" && event.key !== " ")) return;
  event.preventDefault();
  act(phrase);
});
