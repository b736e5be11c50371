// Helpers for the element tests, which run in the browser.
const mounted = [];

afterEach(async () => {
  const wasScrolled = scrollY > 0;
  for (const container of mounted.splice(0)) container.remove();
  scrollTo(0, 0);
  // The scroll event comes with a later frame, and would choose a step of the next test's page.
  if (wasScrolled) await nextFrame().then(nextFrame);
});

/** Puts HTML on the page until the test ends, and returns its first element. Figures are 320 × 240. */
export function mount(html) {
  const container = document.body.appendChild(document.createElement('div'));
  container.style.width = '320px';
  container.innerHTML = html;
  mounted.push(container);
  return container.firstElementChild;
}

export async function mountSettled(html) {
  const figure = mount(html);
  await figure.whenSettled();
  return figure;
}

/** A list that fills with the `detail` of each such event from now on. */
export function recordEvents(target, name) {
  const details = [];
  target.addEventListener(name, ({ detail }) => details.push(detail));
  return details;
}

export const nextEvent = (target, name) =>
  new Promise((resolve) => target.addEventListener(name, ({ detail }) => resolve(detail), { once: true }));

export const nextFrame = () => new Promise(requestAnimationFrame);

/** Waits for a condition, for as long as the test may run. */
export async function until(condition) {
  while (!(await condition())) await new Promise((resolve) => setTimeout(resolve, 20));
}

/** The error that a promise rejects with. */
export const rejection = (promise) =>
  promise.then(
    () => Promise.reject(new Error('Expected a rejection.')),
    (error) => error,
  );

export const part = (figure, selector) => figure.shadowRoot.querySelector(selector);

export const tool = (figure, name) => part(figure, `[data-tool="${name}"]`);

/** The ImageData of a canvas or of an image Blob. */
export async function pixelsOf(image) {
  const bitmap = await createImageBitmap(image);
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
  context.drawImage(bitmap, 0, 0);
  return context.getImageData(0, 0, bitmap.width, bitmap.height);
}

/** What a figure has drawn on screen. It is transparent where only the background shows. */
export const screenOf = (figure) => pixelsOf(part(figure, '.picture canvas'));

/** The share of pixels for which `test(red, green, blue, alpha)` holds. By default: that are drawn on. */
export function shareOf({ data }, test = (red, green, blue, alpha) => alpha > 127) {
  let count = 0;
  for (let at = 0; at < data.length; at += 4)
    if (test(data[at], data[at + 1], data[at + 2], data[at + 3])) count++;
  return (4 * count) / data.length;
}

/** The share of pixels that differ by more than `tolerance` in some channel. */
export function difference(a, b, tolerance = 8) {
  if (a.width !== b.width || a.height !== b.height) throw new Error('The pictures differ in size.');
  let count = 0;
  for (let at = 0; at < a.data.length; at += 4) {
    if ([0, 1, 2, 3].some((channel) => Math.abs(a.data[at + channel] - b.data[at + channel]) > tolerance))
      count++;
  }
  return (4 * count) / a.data.length;
}
