// Tells a run of keystrokes, which is one edit to describe and to undo, from the start of another.

/** A longer pause than this, in ms, ends a run. */
const longestPause = 2000;

/** Returns a function that says whether an input event goes on from the one before. */
export function watchTyping(root: HTMLElement): (event: Event) => boolean {
  let last: Event | undefined;
  for (const type of ["focusout", "pointerdown", "restart"]) root.addEventListener(type, () => (last = undefined));
  root.addEventListener("beforeinput", ({ target }) => {
    const isText = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
    if (isText && target.selectionStart !== target.selectionEnd) last = undefined;
  });
  return (event) => {
    const isKeystroke = event instanceof InputEvent && event.inputType !== "insertFromPaste";
    const goesOn = isKeystroke && last !== undefined && event.timeStamp - last.timeStamp < longestPause;
    last = isKeystroke ? event : undefined;
    return goesOn;
  };
}
