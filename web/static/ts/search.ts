// The reference's search box hides the entries that a query does not find. It needs no engine.
// Its rules are those of engine/internal/reference/index.go, and a browser test keeps the two in step.

interface Entry {
  element: HTMLElement;
  /** Its own name first, then others of which any part will do. */
  names: string[];
  /** Identifiers, of which the beginning will do. */
  spellings: string[];
  /** Words that must be given whole. */
  calls: string[];
}

/** Splits a query, and takes off what tools put around a name, as in SEC("lsm.s/file_open"). */
function wordsOf(query: string): string[] {
  return query
    .toLowerCase()
    .split(/[\s"'(),;]/)
    .map((word) => word.replace(/\+0x.*/, ""))
    .map((word) => word.replace(/^.*[/:]/, "").replace(/^(__x64_|__arm64_)?(sys_enter_)?(sys_)?/, ""))
    .filter((word) => word !== "" && word !== "sec" && word !== "2");
}

function has(entry: Entry, word: string): boolean {
  const isIdentifier = word.includes("_");
  return (
    entry.names.some((name) => name.includes(word)) ||
    (isIdentifier && entry.spellings.some((spelling) => spelling.startsWith(word))) ||
    entry.calls.includes(word)
  );
}

/** Finds entries by their names, or failing that by the words of their sentences. */
function find(entries: Entry[], words: string[]): Entry[] {
  const named = entries.filter((entry) => words.every((word) => has(entry, word)));
  if (named.length > 0) return named;
  return entries.filter(({ element }) => words.every((word) => element.textContent.toLowerCase().includes(word)));
}

/** Lower is better: the very name, then a spelling of today's hook or of a former one, then a part of a name. */
function rank(entry: Entry, words: string[]): number {
  const name = entry.names[0] ?? "";
  if (words.includes(name)) return 0;
  if (words.some((word) => entry.spellings.includes(word))) return "former" in entry.element.dataset ? 2 : 1;
  return words.every((word) => name.includes(word)) ? 3 : 4;
}

function read(element: HTMLElement): Entry {
  const list = (key: string): string[] => (element.dataset[key] ?? "").split(" ");
  return { element, names: list("names"), spellings: list("spellings"), calls: list("calls") };
}

export function wireSearch(): void {
  const box = document.querySelector<HTMLInputElement>("[data-search]");
  const status = document.querySelector("[data-found]");
  if (!box || !status) return;
  const entries = [...document.querySelectorAll<HTMLElement>("[data-names]")].map(read);
  const list = entries[0]?.element.parentElement;
  const hint = status.textContent;

  const show = (): void => {
    const words = wordsOf(box.value);
    const found = find(entries, words).toSorted((a, b) => rank(a, words) - rank(b, words));
    list?.replaceChildren(...found.map((entry) => entry.element));
    const count = found.length === 0 ? "Nothing has that name. " + hint : `${found.length} of ${entries.length}`;
    status.textContent = words.length === 0 ? hint : count;
  };

  box.addEventListener("input", () => {
    show();
    // The query stays in the address, so that Back returns to it and it can be shared.
    history.replaceState(null, "", box.value ? `#q=${encodeURIComponent(box.value)}` : location.pathname);
  });
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && box.value) list?.querySelector<HTMLElement>(":scope > li > a")?.click();
  });
  const restore = (): void => {
    box.value = new URLSearchParams(location.hash.slice(1)).get("q") ?? "";
    show();
  };
  addEventListener("hashchange", restore);
  if (location.hash.startsWith("#q=")) restore();
  else if (box.value) show();
}
