// Keeps the focus where the reader put it, or as near as the new markup allows.

const focusable = [
  "button:not([aria-disabled=true])",
  "input:not([type=radio])",
  "input:checked",
  "select",
  "textarea",
  "summary",
  "a[href]",
].join();

/** Notes where the focus is, and returns the function that gives it back after a change. */
export function beforeFocusMoves(root: HTMLElement): () => void {
  const tree = root.getRootNode() as Document | ShadowRoot;
  const focused = tree.activeElement;
  if (!(focused instanceof HTMLElement) || !root.contains(focused)) return () => undefined;
  const ancestors = ancestorsOf(focused, root);

  return () => {
    if (tree.activeElement === focused) return;
    // Moving a node takes its focus away.
    const target = focused.isConnected ? focused : nearest(ancestors);
    target?.focus({ preventScroll: true });
  };
}

/** Innermost first, ending with the root. */
function ancestorsOf(element: HTMLElement, root: HTMLElement): HTMLElement[] {
  const parent = element.parentElement;
  return element === root || !parent ? [] : [parent, ...ancestorsOf(parent, root)];
}

function nearest(ancestors: HTMLElement[]): HTMLElement | undefined {
  for (const ancestor of ancestors.filter((element) => element.isConnected)) {
    const found = [...ancestor.querySelectorAll<HTMLElement>(focusable)].find((element) => element.checkVisibility());
    if (found) return found;
  }
  return undefined;
}
