// Keeps a page's widget in its URL. The URL gets the shareable link; the
// history entry also keeps all that was typed, so Back and reload lose nothing.
import type { Edit } from "./protocol";
import type { Widget } from "./widget";

/** Browsers refuse more frequent writes (in ms), and larger entries (in characters). */
const interval = 120;
const largestState = 8 << 20;

/** A write slows the next edit by a fifth, so a gesture that goes on is written once it has rested this long. */
const rest = 150;

/** A run of typing in one field, or of stepping, is one gesture and so one entry. Any other edit has no name. */
function gestureOf(edit: Edit): string {
  if (edit.name.endsWith("step")) return "step";
  return edit.typed ? edit.name : "";
}

export function bindHistory(widget: Widget): void {
  const start = widget.link;
  let lastGesture = "";
  let lastWrite = 0;
  let timer = 0;
  let needsEntry = false;
  let writeAtRest: (() => void) | undefined;

  const restore = (): void => {
    clearTimeout(timer);
    writeAtRest = undefined;
    lastGesture = "";
    needsEntry = false;
    const link = location.hash.includes("=") ? location.hash.slice(1) : start;
    void widget.load(link, typeof history.state === "string" ? history.state : "");
  };
  addEventListener("popstate", restore);
  if (location.hash.includes("=") || history.state) restore();
  keepFragmentOnSkip();

  widget.onChange = ({ response, edits }) => {
    const last = edits.at(-1);
    if (!last) return;
    const gesture = gestureOf(last);
    const goesOn = gesture !== "" && gesture === lastGesture;
    if (!goesOn) writeAtRest?.(); // Back must find the last gesture as it ended
    needsEntry ||= !goesOn;
    lastGesture = gesture;
    const write = (): void => {
      const state = response.state.length < largestState ? response.state : null;
      if (state === null) widget.say("This much text is more than the browser keeps, so a reload will lose it.");
      if (needsEntry) history.pushState(state, "", `#${response.link}`);
      else history.replaceState(state, "", `#${response.link}`);
      lastWrite = performance.now();
      needsEntry = false;
      writeAtRest = undefined;
    };
    writeAtRest = needsEntry ? undefined : write;
    clearTimeout(timer);
    timer = setTimeout(write, needsEntry ? Math.max(0, lastWrite + interval - performance.now()) : rest);
  };
}

/** The fragment is the scenario, so the skip link must move the focus without replacing it. */
function keepFragmentOnSkip(): void {
  const main = document.querySelector("main");
  document.querySelector(".skip")?.addEventListener("click", (event) => {
    if (!main) return;
    event.preventDefault();
    main.tabIndex = -1;
    main.focus();
  });
}
