// A drawing has a picture for each of several widths. The others would be a third of an edit's work, so an edit
// asks only for the one that is in sight, and a change of width asks for them all again.

/** The width of the picture that is in sight, or 0. */
export function widthInSight(root: HTMLElement): number {
  const pictures = [...root.querySelectorAll<SVGSVGElement>(".picture")];
  // Asking which is visible works out the page's styles, so it is not done when there is only one.
  const shown = pictures.length === 1 ? pictures[0] : pictures.find((picture) => picture.checkVisibility());
  return shown?.viewBox.baseVal.width ?? 0;
}

export const lacksPictures = (root: HTMLElement): boolean => root.querySelector(".picture:only-child") !== null;

export function onNewWidth(root: HTMLElement, act: () => void): void {
  let width = 0;
  new ResizeObserver(([entry]) => {
    const hasChanged = width !== 0 && entry?.contentRect.width !== width;
    width = entry?.contentRect.width ?? 0;
    if (hasChanged) act();
  }).observe(root);
}
