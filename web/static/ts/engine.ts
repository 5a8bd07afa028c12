// The one engine that every widget on a page shares. It loads on first use, and again after a failure.
import type { FromWorker, Request, Response, ToWorker } from "./protocol";

/** Where the engine comes from: the site, or the inside of the offline page. */
export interface Source {
  site: string;
  offline?: boolean;
  compile(): Promise<WebAssembly.Module>;
  spawn(): Worker;
}

export function blobWorker(code: string): Worker {
  return new Worker(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
}

export const hostedEngine = (site: string): Source => hosted(site, WASM_PATH, WORKER_PATH);

export function hosted(site: string, wasmPath: string, workerPath: string): Source {
  const script = new URL(workerPath, site);
  return {
    site,
    async compile() {
      const response = await fetch(new URL(wasmPath, site));
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      const streams = response.headers.get("Content-Type") === "application/wasm";
      return streams ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
    },
    spawn() {
      // A worker must be of the page's origin, but may import from another.
      if (script.origin === location.origin) return new Worker(script);
      return blobWorker(`importScripts(${JSON.stringify(script.href)})`);
    },
  };
}

/** The engine could not be loaded, so the request was never tried. */
export class LoadError extends Error {}

const loadError = (cause: unknown): LoadError => new LoadError(cause instanceof Error ? cause.message : String(cause));

export class Engine {
  readonly site: string;
  readonly offline: boolean;
  readonly #source: Source;
  #module?: WebAssembly.Module;
  #worker?: Worker;
  #last: Promise<unknown> = Promise.resolve();
  /** Whether the engine has answered yet. */
  ready = false;

  constructor(source: Source) {
    this.#source = source;
    this.site = source.site;
    this.offline = source.offline ?? false;
  }

  /** Requests are answered one at a time, in order. */
  ask(request: Request): Promise<Response> {
    const done = this.#last.then(() => this.#send(request));
    this.#last = done.catch(() => undefined);
    return done;
  }

  async #start(): Promise<Worker> {
    try {
      this.#module ??= await this.#source.compile();
      const worker = this.#source.spawn();
      worker.postMessage({ module: this.#module } satisfies ToWorker, []);
      return worker;
    } catch (cause) {
      throw loadError(cause);
    }
  }

  async #send(request: Request): Promise<Response> {
    this.#worker ??= await this.#start();
    const worker = this.#worker;
    const done = new AbortController();
    try {
      return await new Promise<Response>((resolve, reject) => {
        const { signal } = done;
        worker.addEventListener("error", () => reject(new LoadError("its worker did not start")), { signal });
        worker.addEventListener("message", ({ data }: MessageEvent<FromWorker>) => {
          if ("crash" in data) return reject(new Error(data.crash));
          this.ready = true;
          resolve(data.response);
        }, { signal });
        worker.postMessage({ request } satisfies ToWorker, []);
      });
    } catch (cause) {
      worker.terminate();
      this.#worker = undefined;
      throw cause;
    } finally {
      done.abort();
    }
  }
}
