// Play steps a timeline by itself, until its end, another edit, or the figure leaves the screen.
import { closest } from "./dom";
import type { Widget } from "./widget";

const stepperOf = (widget: Widget): HTMLElement | null => widget.root.querySelector("[data-stepper]");

/** Moves one step either way, and reports whether there was one to make. */
export function step(widget: Widget, by: number): boolean {
  const button = widget.root.querySelector(`[name=step][value="${by}"]`);
  if (!button || button.ariaDisabled === "true") return false;
  void widget.edit({ name: "step", value: String(by) });
  return true;
}

export function wirePlayer(widget: Widget): void {
  const { root } = widget;
  let playing: AbortController | undefined;
  const label = (): void => {
    const button = root.querySelector("[data-play]");
    if (button) button.textContent = playing ? "Pause" : "Play";
  };
  const stop = (): void => {
    playing?.abort();
    playing = undefined;
    label();
  };
  const advance = async (stopped: AbortSignal): Promise<void> => {
    if (stopped.aborted) return;
    await widget.edit({ name: "step", value: "1" });
    if (stopped.aborted) return;
    const stepper = stepperOf(widget);
    if (!stepper || stepper.hasAttribute("data-end") || !widget.engine.ready) return stop();
    label(); // the button may be new
    setTimeout(() => void advance(stopped), Number(stepper.dataset["wait"]));
  };
  const play = (): void => {
    playing = new AbortController();
    label();
    if (stepperOf(widget)?.hasAttribute("data-end")) void widget.edit({ name: "ui.step", value: "0" });
    void advance(playing.signal);
  };

  root.addEventListener("click", (event) => {
    const button = closest(event, "button");
    if (button?.hasAttribute("data-play") && !playing) play();
    else if (button) stop();
  });
  for (const type of ["input", "dragstart", "drop", "restart"]) root.addEventListener(type, stop);
  new IntersectionObserver((entries) => {
    if (!entries.at(-1)?.isIntersecting) stop();
  }).observe(root);
}
