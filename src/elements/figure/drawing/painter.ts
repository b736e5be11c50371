/** One frame loop for all the figures on a page. It shares out WebGL contexts, and sleeps when all is drawn. */
import { onNextFrame } from './next-frame.js';

/** Chromium keeps 16 contexts and kills the oldest; half are left for the rest of the page. */
const MAX_CONTEXTS = 8;
/** A new context costs 70 ms or more, so a figure takes one from its equal only this often. */
const BORROW_EVERY_MS = 1000;
/** A figure counts as being handled for this long after the user last touched it, which bridges a pause between drags. */
const HANDLED_FOR_MS = 2000;

/** What the loop knows of a figure's `Surface`. */
export interface Paintable {
  /** Its picture has changed since it was last drawn. */
  readonly dirty: boolean;
  readonly playing: boolean;
  /** Its work is running, so it will want to draw again. */
  readonly working: boolean;
  readonly inView: boolean;
  readonly hasContext: boolean;
  /** It has a picture to draw, and a place to show it. */
  readonly needsContext: boolean;
  readonly handledAt: number;
  readonly paintedAt: number;
  tick(now: number): void;
  paint(): void;
  giveBackContext(): void;
}

const holders = new Set<Paintable>();
const waiting = new Set<Paintable>();
/** When a figure that was not at rest last lost its context. */
let lastInterruption = -Infinity;
/** Making a context blocks the page, which then gets half as long for itself. */
let nextContextAt = 0;
let isFrameDue = false;

/** Priorities. A figure takes the context of one with a lower priority at once. */
const [OFF_SCREEN, IN_VIEW, PLAYING, HANDLED] = [0, 1, 2, 3];
/** In choosing whose context goes, not being at rest is worth more than one priority and less than two. */
const RESTLESS = 1.5;

function priority(surface: Paintable): number {
  if (performance.now() - surface.handledAt < HANDLED_FOR_MS) return HANDLED;
  return surface.playing ? PLAYING : surface.inView ? IN_VIEW : OFF_SCREEN;
}

const isAtRest = ({ dirty, playing, working }: Paintable): boolean => !dirty && !playing && !working;

/** Whose context goes next, if all are in use. */
function nextToYield(): Paintable | undefined {
  for (const holder of holders) if (!holder.hasContext) holders.delete(holder);
  if (holders.size < MAX_CONTEXTS) return undefined;
  const need = (holder: Paintable): number => priority(holder) + (isAtRest(holder) ? 0 : RESTLESS);
  return [...holders].sort((a, b) => need(a) - need(b) || a.paintedAt - b.paintedAt)[0];
}

/** Call just before making a context. */
export function makeRoomFor(surface: Paintable): void {
  const loser = nextToYield();
  if (loser) {
    if (!isAtRest(loser)) lastInterruption = performance.now();
    loser.giveBackContext();
  }
  holders.add(surface);
}

export function noteContextGone(surface: Paintable): void {
  holders.delete(surface);
}

export function requestPaint(surface: Paintable): void {
  waiting.add(surface);
  if (!isFrameDue) onNextFrame(paintFrame);
  isFrameDue = true;
}

function mayTakeContext(surface: Paintable): boolean {
  if (performance.now() < nextContextAt && priority(surface) < HANDLED) return false;
  const loser = nextToYield();
  if (!loser || priority(surface) > priority(loser)) return true;
  // Taking turns with figures that are still at work would spend the page's time on making contexts.
  const since = Math.max(surface.paintedAt, isAtRest(loser) ? -Infinity : lastInterruption);
  return performance.now() - since >= BORROW_EVERY_MS;
}

function paintFrame(): void {
  isFrameDue = false;
  const now = performance.now();
  const due = [...waiting].sort((a, b) => priority(b) - priority(a) || a.paintedAt - b.paintedAt);
  waiting.clear();
  for (const surface of due) if (surface.playing) surface.tick(now);

  for (const surface of due) {
    const makesContext = surface.dirty && !surface.hasContext && surface.needsContext;
    if (surface.dirty && (!makesContext || mayTakeContext(surface))) {
      const start = performance.now();
      surface.paint();
      if (makesContext) nextContextAt = performance.now() + (performance.now() - start) / 2;
    }
    if (surface.dirty || surface.playing) requestPaint(surface);
  }
}
