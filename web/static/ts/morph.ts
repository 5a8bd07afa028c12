// Makes a live tree match new HTML while touching as little as it can, so that
// focus, scroll positions and open <details> survive an edit.
import { type Field, fieldsOf, isCheckable } from "./dom";

/** Attributes and elements whose state is the reader's or the script's, not the engine's. */
const keptAttributes = new Set(["open", "data-lit", "style"]);
const keptElements = "[data-status], [data-play]";

/** A node without a key is matched only where it stands, or just after one that is gone. */
const unkeyedReach = 2;

function keyOf(node: Node): string {
  return node instanceof Element ? (node.getAttribute("data-key") ?? "") : "";
}

/** The engine sends only the key of an element that it knows to be unchanged. */
const wasLeftOut = (node: Node): boolean => node instanceof Element && node.hasAttribute("data-same");

/** A field that holds is being typed in, and keeps its text whatever the HTML says. */
export function morph(root: Element, html: string, holds: (field: Field) => boolean): void {
  const template = document.createElement("template");
  template.innerHTML = html;
  const fields = fieldsOf(root);
  const held = new Map(fields.filter(holds).map((field) => [field, field.value]));
  matchChildren(root, template.content);
  for (const field of fields) {
    const value = held.get(field);
    if (value === undefined) resetField(field);
    else if (field.value !== value) field.value = value;
  }
}

function matchChildren(parent: Element, wanted: ParentNode): void {
  let next = parent.firstChild; // the first child that has not been matched yet
  for (const want of Array.from(wanted.childNodes)) {
    const found = findMatch(next, want);
    if (!found) {
      parent.insertBefore(want, next);
      continue;
    }
    const hasMoved = found !== next && keyOf(want) !== "";
    if (!hasMoved) {
      removeBetween(next, found);
      next = found.nextSibling;
    } else if (next && next.nextSibling === found) {
      // A node that moves is laid out anew, so the one in the way moves, and not all that follow it.
      parent.append(next);
      next = found.nextSibling;
    } else {
      parent.insertBefore(found, next);
    }
    update(found, want);
  }
  removeBetween(next, null);
}

/** Looks along the siblings, from one on, for the node that can become the wanted one. */
function findMatch(from: ChildNode | null, want: Node): ChildNode | null {
  const key = keyOf(want);
  let reach = key === "" ? unkeyedReach : Infinity;
  for (let node = from; node && reach > 0; node = node.nextSibling) {
    const isSameKind = node.nodeName === want.nodeName || wasLeftOut(want);
    if (isSameKind && keyOf(node) === key) return node;
    reach--;
  }
  return null;
}

/** Removes a node and the siblings after it, up to end, which stays. */
function removeBetween(from: ChildNode | null, end: ChildNode | null): void {
  let node = from;
  while (node && node !== end) {
    const following: ChildNode | null = node.nextSibling;
    node.remove();
    node = following;
  }
}

function update(node: Node, want: Node): void {
  if (node.isEqualNode(want)) return;
  if (!(node instanceof Element && want instanceof Element)) {
    node.nodeValue = want.nodeValue;
    return;
  }
  const isTheScripts = want.matches(keptElements) && node.matches(keptElements);
  if (isTheScripts || wasLeftOut(want)) return;
  matchAttributes(node, want);
  // The script fills a datalist when its field is focused.
  if (!(node instanceof HTMLDataListElement)) matchChildren(node, want);
}

function matchAttributes(element: Element, want: Element): void {
  for (const name of element.getAttributeNames()) {
    if (!want.hasAttribute(name) && !keptAttributes.has(name)) element.removeAttribute(name);
  }
  for (const { name, value } of want.attributes) {
    if (element.getAttribute(name) !== value && !keptAttributes.has(name)) element.setAttribute(name, value);
  }
}

/** Shows in a field what its markup says, whatever the reader did to it. */
export function resetField(field: Field): void {
  if (field instanceof HTMLSelectElement) {
    const index = field.querySelector<HTMLOptionElement>("[selected]")?.index ?? 0;
    if (field.selectedIndex !== index) field.selectedIndex = index;
  } else if (isCheckable(field)) {
    field.checked = field.hasAttribute("checked");
  } else if (field.value !== field.defaultValue && !field.hasAttribute("data-own")) {
    field.value = field.defaultValue;
  }
}

/** Whether the reader has changed a field since it was rendered. */
export function isChanged(field: Field): boolean {
  if (field instanceof HTMLSelectElement) {
    const hasDefault = field.querySelector("[selected]") !== null;
    return hasDefault && !field.selectedOptions[0]?.defaultSelected;
  }
  if (!isCheckable(field)) {
    // A slider rounds its value to its step, so a difference there says nothing.
    return field.type !== "range" && field.value !== field.defaultValue;
  }
  const wasChecked = field.hasAttribute("checked");
  return field.type === "radio" ? field.checked && !wasChecked : field.checked !== wasChecked;
}
