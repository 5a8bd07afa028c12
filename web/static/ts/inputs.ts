// Turns what the reader does into edits.
import { type Field, closest, fieldsOf } from "./dom";
import { sendFiles } from "./files";
import { wireDrawings } from "./handles";
import { isChanged } from "./morph";
import { followCurrent } from "./motion";
import { wirePlayer } from "./player";
import { wirePlayground } from "./playground";
import { wirePointer } from "./pointer";
import { parseEdits } from "./protocol";
import { wireSteady } from "./steady";
import { watchTyping } from "./typing";
import { type Widget, fieldName, isText } from "./widget";

export function wire(widget: Widget): void {
  const { root } = widget;
  const goesOn = watchTyping(root);
  root.addEventListener("input", (event) => {
    if (widget.owns(event.target)) use(widget, event.target, goesOn(event));
  });
  root.addEventListener("click", (event) => click(widget, event));
  root.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && closest(event, "textarea[name=cmdline]")) event.preventDefault();
    // Alt and an arrow move the module whose row has the focus.
    const where = { ArrowUp: "earlier", ArrowDown: "later" }[event.key];
    if (!event.altKey || !where) return;
    const button = closest(event, ".order li")?.querySelector<HTMLElement>(`[data-move=${where}]`);
    if (!button) return;
    event.preventDefault();
    button.click();
  });
  root.addEventListener("focusin", (event) => fillList(closest<HTMLInputElement>(event, "input[list]")?.list));
  wireDrops(widget);
  wireDrawings(widget);
  wirePointer(root);
  wirePlayer(widget);
  wireSteady(root);
  wirePlayground(root);
  followCurrent(root);
}

/** Applies what was entered before the script arrived. */
export function catchUp(widget: Widget): void {
  for (const field of fieldsOf(widget.root)) {
    if (field.name && isChanged(field)) use(widget, field);
  }
}

function use(widget: Widget, field: Field, goesOn = false): void {
  if (field instanceof HTMLInputElement && field.type === "file") {
    void sendFiles(widget, [...(field.files ?? [])]);
    field.value = ""; // or choosing the same file again, after cancelling, would be no change
    return;
  }
  let { value } = field;
  if (field instanceof HTMLInputElement && field.type === "checkbox") value = field.checked ? "on" : "off";
  const typed = isText(field) || field.type === "range";
  void widget.edit({ name: fieldName(field), value, typed, goes_on: goesOn });
}

/** A link with edits makes them in place, unless it is being opened elsewhere. */
function follow(widget: Widget, event: MouseEvent): void {
  const act = closest(event, "a[data-act]")?.dataset["act"];
  if (act === undefined || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  void widget.edit(...parseEdits(act));
}

/** The second click of a double click counts only on these. On any other it would undo the first, or do it twice. */
const repeatable = new Set(["step", "move"]);

function click(widget: Widget, event: MouseEvent): void {
  follow(widget, event);
  const button = closest<HTMLButtonElement>(event, "button");
  if (!button || button.ariaDisabled === "true" || button.closest(".widget") !== widget.root) return;
  const { act, copy, fill } = button.dataset;
  const isRepeat = event.detail > 1 && !repeatable.has(button.name);
  if (act !== undefined) void widget.edit(...parseEdits(act));
  else if (copy !== undefined) void copyText(widget, button, copy);
  else if (fill !== undefined) fillLine(widget, button, fill);
  else if (button.name && !isRepeat) void press(widget, button);
}

/** A button whose result may be out of sight names what to bring into it. */
async function press(widget: Widget, button: HTMLButtonElement): Promise<void> {
  const { reveal } = button.dataset;
  await widget.edit({ name: fieldName(button), value: button.value });
  if (reveal) widget.root.querySelector(reveal)?.scrollIntoView({ block: "nearest" });
}

/** Types a text into the field beside a button, and leaves the caret at its end to go on from there. */
function fillLine(widget: Widget, button: HTMLElement, text: string): void {
  const field = button.closest(".line")?.querySelector("textarea");
  if (!field) return;
  field.value = text;
  field.focus();
  field.setSelectionRange(text.length, text.length);
  use(widget, field);
}

async function copyText(widget: Widget, button: HTMLElement, text: string): Promise<void> {
  const label = button.textContent;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    return widget.say("The browser refused to copy. Select the text instead.");
  }
  if (label === "Copied") return;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = label), 1500);
}

function fillList(list: HTMLDataListElement | null | undefined): void {
  list?.replaceChildren(...(list.dataset["options"] ?? "").split(" ").map((name) => new Option(name, name)));
}

/** Files may be dropped anywhere on a widget that takes them, and modules on one another. */
function wireDrops(widget: Widget): void {
  const { root } = widget;
  let dragged: string | undefined;
  const row = (event: Event): HTMLElement | null => closest(event, ".order li[draggable]");
  const takesFiles = (): boolean => root.querySelector("[type=file]") !== null;
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") === true && takesFiles();
  const mark = (target: Element | null): void => {
    for (const item of root.querySelectorAll(".order li")) item.toggleAttribute("data-over", item === target);
  };
  root.addEventListener("dragstart", (event) => {
    dragged = row(event)?.dataset["key"];
    if (dragged) event.dataTransfer?.setData("text/plain", dragged);
  });
  root.addEventListener("dragover", (event) => {
    if (hasFiles(event) || (dragged && row(event))) event.preventDefault();
    if (dragged) mark(row(event));
  });
  root.addEventListener("dragend", () => {
    dragged = undefined;
    mark(null);
  });
  root.addEventListener("drop", (event) => {
    const target = row(event)?.dataset["key"];
    if (hasFiles(event)) void sendFiles(widget, [...(event.dataTransfer?.files ?? [])]);
    else if (dragged && target) void widget.edit({ name: "move", value: `${dragged},${target}` });
    else return;
    event.preventDefault();
  });
}
