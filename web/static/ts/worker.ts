// Runs the Go engine off the main thread, so that typing is never blocked.
// The builder puts Go's wasm_exec.js in front of this.
import type { FromWorker, Request, Response, ToWorker } from "./protocol";

declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}
declare function lsmlab(request: string, file: Uint8Array | undefined): [json: string, output: string];

let started: Promise<WebAssembly.Memory> | undefined;

async function start(module: WebAssembly.Module): Promise<WebAssembly.Memory> {
  const go = new Go();
  const instance = await WebAssembly.instantiate(module, go.importObject);
  void go.run(instance);
  return instance.exports["mem"] as WebAssembly.Memory;
}

function answer(request: Request): Response {
  const file = request.edits.find((edit) => edit.file)?.file;
  const edits = request.edits.map(({ name, value, typed, goes_on }) => ({ name, value, typed, goes_on }));
  // If Go has exited this returns nothing or throws; either way the page hears of a crash.
  const [json, output] = lsmlab(JSON.stringify({ ...request, edits }), file);
  return { ...(JSON.parse(json) as Response), output };
}

addEventListener("message", async ({ data }: MessageEvent<ToWorker>) => {
  if ("module" in data) {
    started = start(data.module);
    return;
  }
  let reply: FromWorker;
  try {
    const memory = await started;
    reply = { response: answer(data.request), memory: memory?.buffer.byteLength ?? 0 };
  } catch (cause) {
    reply = { crash: String(cause) };
  }
  postMessage(reply);
});
