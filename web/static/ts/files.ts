// Sends files to the engine. Each is judged alone, and a refusal names it.
import { isImage, openImage } from "./image";
import type { Widget } from "./widget";

/** One byte past the limit is enough for the engine to refuse a file. */
const start = (file: File): Blob => file.slice(0, MAX_INPUT + 1);

async function bytesOf(files: File[]): Promise<Uint8Array> {
  return new Uint8Array(await new Blob(files.map(start)).arrayBuffer());
}

export async function sendFiles(widget: Widget, files: File[]): Promise<void> {
  try {
    const areImages = await Promise.all(files.map((file) => isImage(widget, file)));
    const images = files.filter((_, i) => areImages[i]);
    const texts = files.filter((_, i) => !areImages[i]);
    const keepsList = widget.root.querySelector("[type=file][multiple]") !== null;
    await (keepsList ? addToList(widget, texts, images) : openInTurn(widget, texts, images));
  } catch {
    widget.say("That could not be read as a file.");
  }
}

/* oxlint-disable no-await-in-loop -- order matters, and one file or batch at a time bounds the memory */

/** Texts go first, so that an image which needs its config finds it. */
async function openInTurn(widget: Widget, texts: File[], images: File[]): Promise<void> {
  if (images.length > 1) return widget.say("Open one kernel image at a time.");
  const refusals: string[] = [];
  for (const file of texts) {
    await widget.edit({ name: "file", value: file.name, file: await bytesOf([file]) });
    if (widget.refusal) refusals.push(`${widget.refusal}.`);
  }
  for (const file of images) {
    const refusal = await openImage(widget, file);
    if (refusal) {
      refusals.push(`${file.name}: ${refusal}.`);
      widget.onError(`${file.name}: ${refusal}.`);
    }
  }
  if (refusals.length > 0) widget.say(refusals.join(" "));
}

/** Many files go as few edits, each with a list of its files, so that the engine does not answer for every one. */
async function addToList(widget: Widget, texts: File[], images: File[]): Promise<void> {
  for (const batch of batches(texts)) {
    if (batch.length > 1) widget.say(`Reading ${batch.length} files…`);
    const list = batch.map((file) => ({ name: file.name, size: start(file).size }));
    await widget.edit({ name: "file", value: JSON.stringify(list), file: await bytesOf(batch) });
  }
  for (const file of images) {
    const refusal = await openImage(widget, file);
    if (refusal) await widget.edit({ name: "file", value: JSON.stringify([{ name: file.name, refusal }]) });
  }
}

function* batches(files: File[]): Generator<File[]> {
  let batch: File[] = [];
  let size = 0;
  for (const file of files) {
    batch.push(file);
    size += file.size;
    if (size <= MAX_INPUT) continue;
    yield batch;
    batch = [];
    size = 0;
  }
  if (batch.length > 0) yield batch;
}
