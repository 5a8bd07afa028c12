// What the page and the engine say to each other. The Go side is internal/widget.

export interface Edit {
  name: string;
  value: string;
  typed?: boolean;
  goes_on?: boolean;
  file?: Uint8Array;
}

export interface Request {
  id: string;
  site: string;
  view: string;
  link: string;
  state: string;
  edits: Edit[];
  shown?: boolean;
  width?: number;
  export?: string;
  sniff?: boolean;
}

export interface Response {
  output: string;
  state: string;
  view: string;
  link: string;
  playground: string;
  home: string;
  share: string;
  active: string[] | null;
  notice: string;
  error: string;
  field: string;
  is_image?: boolean;
}

export type ToWorker = { module: WebAssembly.Module } | { request: Request };
/** memory is the engine's, in bytes; the benchmarks watch it. */
export type FromWorker = { response: Response; memory: number } | { crash: string };

/** The reader of kernel images tells how far it has got, from 0 to 1, and then gives an extract or a refusal. */
export type FromReader = { share: number } | { extract: Uint8Array; memory: number } | { refusal: string };
export interface ToReader {
  module: WebAssembly.Module;
  file: File;
}

/** Reads "a=1&b=2" as edits. */
export function parseEdits(query: string): Edit[] {
  return [...new URLSearchParams(query)].map(([name, value]) => ({ name, value }));
}
