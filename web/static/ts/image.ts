// Opens a kernel image: a reader of its own turns the file into a small extract, which goes to the engine as an edit.
// The file never leaves the browser.
import { hosted } from "./engine";
import type { FromReader, ToReader } from "./protocol";
import type { Widget } from "./widget";

let compiled: Promise<WebAssembly.Module> | undefined;
/** A widget reads one image at a time. */
const reading = new WeakMap<Widget, AbortController>();

/** Asks the engine whether a file is one for the reader. If it cannot say, the file is taken as text. */
export async function isImage(widget: Widget, file: File): Promise<boolean> {
  const head = new Uint8Array(await file.slice(0, IMAGE_HEAD).arrayBuffer());
  try {
    const response = await widget.ask({ sniff: true, edits: [{ name: "file", value: "", file: head }] });
    return response.is_image === true;
  } catch {
    return false;
  }
}

/** Gives the reason if the file is refused, and otherwise nothing. */
export async function openImage(widget: Widget, file: File): Promise<string> {
  if (widget.engine.offline) return "the offline page cannot read kernel images, so open it on the site";
  const work = new AbortController();
  reading.get(widget)?.abort();
  reading.set(widget, work);
  const bar = showProgress(widget, file, work);
  try {
    const extract = await read(widget.engine.site, file, work.signal, (share) => (bar.value = share));
    work.abort(); // it is too late to cancel
    await widget.edit({ name: "image", value: file.name, file: extract });
    return "";
  } catch (cause) {
    if (work.signal.aborted) return "";
    work.abort();
    return cause instanceof Error ? cause.message : String(cause);
  }
}

/** Keeps a bar and a button in the status line until the work ends, though other edits clear that line. */
function showProgress(widget: Widget, file: File, work: AbortController): HTMLProgressElement {
  const bar = Object.assign(document.createElement("progress"), { ariaLabel: "Progress" });
  const cancel = Object.assign(document.createElement("button"), { type: "button", textContent: "Cancel" });
  const controls = Object.assign(document.createElement("span"), { className: "opening" });
  controls.append(bar, cancel);
  cancel.addEventListener("click", () => {
    work.abort();
    widget.say(`${file.name} was not opened.`);
  });
  const show = (): void => {
    if (!controls.isConnected) widget.say(`Reading ${file.name}. It stays in your browser.`, controls);
  };
  const timer = setInterval(show, 100);
  work.signal.addEventListener("abort", () => {
    clearInterval(timer);
    if (controls.isConnected) widget.say("");
  });
  show();
  return bar;
}

type Progress = (share: number) => void;

async function read(site: string, file: File, signal: AbortSignal, progress: Progress): Promise<Uint8Array> {
  const source = hosted(site, READER_WASM_PATH, READER_PATH);
  let module: WebAssembly.Module;
  try {
    module = await (compiled ??= source.compile());
  } catch (cause) {
    compiled = undefined;
    throw new Error("the reader of images could not be loaded, so open the file again", { cause });
  }
  signal.throwIfAborted();
  const worker = source.spawn();
  try {
    return await new Promise<Uint8Array>((resolve, reject) => {
      signal.addEventListener("abort", () => reject(new Error("cancelled")));
      worker.addEventListener("error", () => reject(new Error("the reader of images did not start")));
      worker.addEventListener("message", ({ data }: MessageEvent<FromReader>) => {
        if ("share" in data) progress(data.share);
        else if ("extract" in data) resolve(data.extract);
        else reject(new Error(data.refusal));
      });
      worker.postMessage({ module, file } satisfies ToReader, []);
    });
  } finally {
    worker.terminate();
  }
}
