import { deckOf } from '../figure/deck.js';
import type { CgStep } from './cg-step.js';
import { tagHosts } from './registry.js';
import type { TagHost } from './tag-host.js';

/** A step below this share of the window has only just come into view. */
const REACHED = 0.75;

/** The step that scrolling or the deck last chose. A step that was clicked holds until they choose another. */
const chosen = new WeakMap<TagHost, CgStep | undefined>();

function choose(host: TagHost, step: CgStep | undefined): void {
  if (step === chosen.get(host)) return;
  chosen.set(host, step);
  if (step !== host.activeStep) host.activate(step);
}

/** How far a step is from the line that is being read, in pixels. Infinite if it has not been reached. */
function distanceFromLine(step: CgStep, line: number): number {
  const { top, bottom, height } = step.getBoundingClientRect();
  const isReached = height > 0 && bottom > 0 && top < Math.max(line, REACHED * innerHeight);
  return isReached ? Math.max(top - line, line - bottom, 0) : Infinity;
}

/** The middle of the window. Near the ends of the page it moves out, so that first and last steps are reached. */
function readingLine(scroller: Element): number {
  const { scrollTop: above, scrollHeight, clientHeight } = scroller;
  const reach = Math.min(innerHeight / 4, (scrollHeight - clientHeight) / 2);
  const below = scrollHeight - clientHeight - above;
  const shift = reach > 0 ? (Math.max(0, reach - below) - Math.max(0, reach - above)) / reach : 0;
  return (innerHeight / 2) * (1 + shift);
}

function scrolled({ target }: Event): void {
  const scroller = target instanceof Element ? target : document.scrollingElement!;
  const line = readingLine(scroller);
  for (const host of tagHosts.values()) {
    // Steps inside a figure are its buttons, and those of a deck are its fragments.
    const steps = host.steps.filter(
      (step) => scroller.contains(step) && !host.figure.contains(step) && !deckOf(step),
    );
    const distances = steps.map((step) => distanceFromLine(step, line));
    const nearest = Math.min(...distances);
    if (nearest < Infinity) choose(host, steps[distances.indexOf(nearest)]);
  }
}

export function followScrolling(): void {
  // Scrolling does not bubble, and many sites scroll a box and not the window.
  document.addEventListener('scroll', scrolled, { capture: true, passive: true });
}

const fragmentOf = (step: CgStep): HTMLElement | null => deckOf(step) && step.closest('.fragment');

/** Goes to the last step that a deck shows as a fragment, or to the figure's own settings before the first. */
export function followFragments(host: TagHost): void {
  const fragments = host.steps.filter(fragmentOf);
  const rank = (step: CgStep): number => Number(fragmentOf(step)!.dataset.fragmentIndex ?? 0);
  const shown = fragments.filter((step) => fragmentOf(step)!.classList.contains('visible'));
  if (fragments.length > 0) choose(host, shown.toSorted((a, b) => rank(a) - rank(b)).at(-1));
}

/** Whether a deck's PDF has a page on which the figure itself shows this step. */
export function hasOwnPage(step: CgStep): boolean {
  const fragment = fragmentOf(step);
  if (!fragment) return false;
  // With pdfSeparateFragments off, all fragments are visible on one page and none is current.
  const page = step.closest('.pdf-page');
  return !page || !fragment.matches('.visible') || !!page.querySelector('.current-fragment');
}
