/** Printing cannot wait for workers, so what goes on paper is made beforehand, one figure at a time. */
import { toFigureError } from '../../core/errors.js';
import { isDeckForPrint } from '../figure/deck.js';
import type { CgStep } from './cg-step.js';
import { tagHosts } from './registry.js';
import type { OffScreenCopy } from './off-screen-copy.js';
import { hasOwnPage } from './step-triggers.js';
import type { TagHost } from './tag-host.js';

/** About 250 dots an inch at the size that a step's picture is printed. */
const PRINT_WIDTH = 1000;
/** A page that is never idle still gets ready. */
const LONGEST_WAIT_MS = 1000;

const started = new WeakSet<TagHost>();
let hasBeenPrinted = false;
let isPreparing = false;

/** Safari has no idle callbacks. */
const whenIdle = (): Promise<unknown> =>
  new Promise((resolve) =>
    'requestIdleCallback' in globalThis
      ? requestIdleCallback(resolve, { timeout: LONGEST_WAIT_MS })
      : setTimeout(resolve, LONGEST_WAIT_MS / 10),
  );

/** Whether the page is meant for paper: it has been printed once, is a deck laid out for that, or is packed. */
const isWanted = (): boolean =>
  hasBeenPrinted || isDeckForPrint() || !!document.querySelector('script[data-cgfigs]');

/** An off-screen copy lies in the shadow tree of an inert element. */
const isOnPaper = ({ figure }: TagHost): boolean =>
  figure.checkVisibility() && !(figure.getRootNode() as Partial<ShadowRoot>).host?.hasAttribute('inert');

const stepsToPrint = (host: TagHost): CgStep[] =>
  host.steps.filter((step) => !step.printed && !hasOwnPage(step));

async function printStep(step: CgStep, copy: OffScreenCopy, scale: number): Promise<void> {
  try {
    const { blob, values } = await copy.picture(step, { scale, cards: true });
    const bitmap = await createImageBitmap(blob);
    const canvas = Object.assign(document.createElement('canvas'), {
      width: bitmap.width,
      height: bitmap.height,
    });
    // Kept in main memory, so that it outlives a loss of the GPU.
    canvas.getContext('2d', { willReadFrequently: true })!.drawImage(bitmap, 0, 0);
    step.printed = canvas;
    step.querySelectorAll('cg-value').forEach((value, index) => (value.printed = values[index]));
  } catch (thrown) {
    step.printed = toFigureError(thrown).message;
  }
}

/** Does one piece of the work. False if none is left. */
async function prepareNext(): Promise<boolean> {
  const onPaper = [...tagHosts.values()].filter(isOnPaper);
  const unstarted = onPaper.find((host) => !started.has(host));
  if (unstarted) {
    started.add(unstarted);
    // A figure that fails prints its own message.
    await unstarted.figure.whenSettled().catch(() => undefined);
    return true;
  }
  const host = onPaper.find((each) => stepsToPrint(each).length > 0);
  if (!host) return false;
  const scale = Math.max(1, PRINT_WIDTH / host.parts.bodySize().width);
  const steps = stepsToPrint(host);
  const { withOffScreenCopy } = await import('./off-screen-copy.js');
  await withOffScreenCopy(host, async (copy) => {
    for (const step of steps) {
      await whenIdle();
      await printStep(step, copy, scale);
    }
  });
  return true;
}

async function prepareAll(): Promise<void> {
  const root = document.documentElement;
  isPreparing = true;
  root.removeAttribute('data-cg-printable');
  try {
    do await whenIdle();
    while (isWanted() && (await prepareNext()));
  } finally {
    isPreparing = false;
  }
  const awaitsPages = isDeckForPrint() && !!document.querySelector('.reveal:not(:has(.pdf-page))');
  root.toggleAttribute('data-cg-printable', isWanted() && !awaitsPages);
}

function beforePrint(): void {
  hasBeenPrinted = true;
  prepareForPrint();
}

/** Call when a figure or a step has arrived or changed. It does nothing on a page that is not meant for paper. */
export function prepareForPrint(): void {
  addEventListener('beforeprint', beforePrint);
  // A packed page's mark may not be parsed yet, and a deck has its pages only once it is laid out.
  for (const name of ['DOMContentLoaded', 'pdf-ready']) document.addEventListener(name, prepareForPrint);
  if (!isPreparing && isWanted()) void prepareAll();
}
