// The Share or embed dialog, which is itself a widget, and its downloads.
import { closest, make } from "./dom";
import { wire } from "./inputs";
import type { Edit } from "./protocol";
import { Widget } from "./widget";

const types: Record<string, string> = { svg: "image/svg+xml", json: "application/json", txt: "text/plain" };

/** A PNG has this many pixels for each of the SVG's, as long as no side passes what browsers can draw. */
const pngScale = 2;
const longestSide = 16_000;

export function openShare(figure: Widget): void {
  const dialog = make("dialog", { className: "widget", ariaLabel: "Share or embed" });
  const isEmbedded = figure.root.getRootNode() instanceof ShadowRoot;
  (isEmbedded ? figure.root.parentElement : document.body)?.append(dialog);
  const widget = new Widget(dialog, figure.engine, "share", "");
  wire(widget);
  dialog.addEventListener("close", () => dialog.remove());
  // Back puts another state behind the dialog, whose link would then be stale.
  figure.root.addEventListener("restart", () => dialog.close(), { once: true });
  dialog.addEventListener("click", (event) => {
    const format = closest(event, "[data-export]")?.dataset["export"];
    if (closest(event, "[data-close]")) dialog.close();
    else if (closest(event, "[data-offline]")) void saveOffline(widget);
    else if (format) void saveExport(widget, figure, format);
  });
  // The iframe's snippet carries the preview's height, for hosts that run no script at all.
  dialog.addEventListener("lsm-change", () => {
    void widget.edit({ name: "ui.height", value: String(previewOf(widget)?.offsetHeight ?? "") });
  });
  dialog.showModal();
  void start(widget, figure);
}

async function start(dialog: Widget, figure: Widget): Promise<void> {
  dialog.say("Loading the engine…");
  try {
    const { share } = await figure.ask({});
    await dialog.load(share);
  } catch {
    dialog.say("The engine could not be loaded, so there is nothing to share. Press Escape to close this.");
  }
  dialog.root.querySelector("button")?.focus();
}

const previewOf = (dialog: Widget): HTMLElement | null => dialog.root.querySelector("[data-preview]");

/** What the preview shows, which is what every download is of. */
function previewed(dialog: Widget): { view: string; link: string; theme: string } {
  const attribute = (name: string): string => previewOf(dialog)?.getAttribute(name) ?? "";
  const theme = attribute("theme");
  return { view: attribute("view"), link: attribute("link") + (theme && `&ui.theme=${theme}`), theme };
}

/** Where the reader has left a drawing's clock, which the engine knows nothing of. */
function momentOf(figure: Widget): Edit {
  const slider = figure.root.querySelector<HTMLInputElement>("[data-begun] [data-time]");
  return { name: "ui.time", value: slider?.value ?? "" };
}

async function saveExport(dialog: Widget, figure: Widget, format: string): Promise<void> {
  const { view, link, theme } = previewed(dialog);
  const request = { id: `${dialog.root.id}-export`, export: format === "png" ? "svg" : format };
  // A link leaves things out, such as a paste, so the figure's own view is exported from its state.
  const { output, error } = view === figure.view
    ? await figure.ask({ ...request, edits: [{ name: "ui.theme", value: theme }, momentOf(figure)] })
    : await dialog.ask({ ...request, view, link, state: "" });
  if (error) return dialog.say(error);
  const file = new Blob([output], { type: types[request.export] ?? "" });
  try {
    save(`lsmlab-${view}.${format}`, format === "png" ? await rasterised(file) : file);
  } catch {
    dialog.say("This browser could not draw the PNG. Download the SVG instead.");
  }
}

/** The image is given as a data URL, since a page's policy is likelier to allow that than a blob. */
async function rasterised(svg: Blob): Promise<Blob> {
  const image = make("img", { src: `data:image/svg+xml,${encodeURIComponent(await svg.text())}` });
  await image.decode();
  const scale = Math.min(pngScale, longestSide / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(Math.round(image.width * scale), Math.round(image.height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

async function saveOffline(dialog: Widget): Promise<void> {
  const { view, link } = previewed(dialog);
  const { site } = dialog.engine;
  dialog.say("Fetching the offline page…");
  const response = await fetch(`${site}offline.html`).catch(() => undefined);
  if (!response?.ok) return dialog.say("The offline page could not be fetched.");
  const begin = encodeURIComponent(JSON.stringify({ link: `${link}&ui.view=${view}`, site }));
  const page = (await response.text()).replace('data-start=""', () => `data-start="${begin}"`);
  save("lsmlab.html", new Blob([page], { type: "text/html" }));
  dialog.say("");
}

function save(name: string, file: Blob): void {
  const href = URL.createObjectURL(file);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
