// Constants that the site builder defines when it bundles.

/** Paths from the site's root. */
declare const WASM_PATH: string;
declare const WORKER_PATH: string;
declare const READER_WASM_PATH: string;
declare const READER_PATH: string;
/** So many of a file's first bytes tell whether it is a kernel image. */
declare const IMAGE_HEAD: number;
/** The styles of a widget's shadow tree. */
declare const WIDGET_CSS: string;
/** The engine refuses a file of more bytes than this. */
declare const MAX_INPUT: number;
