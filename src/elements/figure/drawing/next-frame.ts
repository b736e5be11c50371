/** Animation frames stop in a hidden tab or iframe, but its figures must still settle. */
const FRAME_TIMEOUT_MS = 200;

/** Calls back once, before the browser next paints. */
export function onNextFrame(callback: () => void): void {
  const request = requestAnimationFrame(run);
  const timeout = setTimeout(run, FRAME_TIMEOUT_MS);
  function run(): void {
    cancelAnimationFrame(request);
    clearTimeout(timeout);
    callback();
  }
}
