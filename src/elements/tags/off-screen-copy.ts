import { FIGURE_EVENTS } from '../figure/events.js';
import type { PictureOptions } from '../figure/output/output.js';
import type { CgStep } from './cg-step.js';
import { rebind } from './registry.js';
import type { TaggedFigure, TagHost } from './tag-host.js';

const TAGS_IN_STEPS = 'cg-label, cg-value';

interface StepPicture {
  blob: Blob;
  /** The text of each `<cg-value>` inside the step, in order. */
  values: string[];
}

export interface OffScreenCopy {
  picture(step: CgStep, options?: PictureOptions): Promise<StepPicture>;
}

/** Copies a step's settings, labels and values, but none of its other content, which might load or play. */
function copyOfStep(step: CgStep): CgStep {
  const copy = step.cloneNode() as CgStep;
  const outermost = [...step.querySelectorAll(TAGS_IN_STEPS)].filter(
    (tag) => !tag.parentElement!.closest(TAGS_IN_STEPS),
  );
  copy.append(...outermost.map((tag) => tag.cloneNode(true)));
  return copy;
}

function copyOfFigure({ figure, parts, stepSettings }: TagHost): TaggedFigure {
  const copy = figure.cloneNode() as TaggedFigure;
  copy.append(...[...figure.querySelectorAll(':scope > script')].map((file) => file.cloneNode(true)));
  const own = Object.keys(parts.settings.declared).map((name) => [name, stepSettings.own(name)]);
  // A link would move the figures on the page.
  for (const name of ['camera-from', 'hidden']) copy.removeAttribute(name);
  Object.assign(copy, Object.fromEntries(own.filter(([name]) => !copy.hasAttribute(name as string))), {
    cameraFrom: '',
  });
  const { width, height } = parts.bodySize();
  Object.assign(copy.style, {
    width: `${width}px`,
    height: `${height}px`,
    maxWidth: 'none',
    display: 'block',
  });
  return copy;
}

/**
 * Lends a copy of a figure, off screen and in the colours of paper, which can go through the steps while the
 * figure itself stays as the user has it.
 */
export async function withOffScreenCopy<Result>(
  host: TagHost,
  use: (copy: OffScreenCopy) => Promise<Result>,
): Promise<Result> {
  const holder = Object.assign(document.createElement('div'), { inert: true });
  holder.style.cssText = 'position: fixed; top: 0; right: 200vw; color: #1c1e21; color-scheme: light';
  const style = getComputedStyle(host.figure);
  for (const name of ['--cg-font', '--cg-font-size'])
    holder.style.setProperty(name, style.getPropertyValue(name));
  // In a shadow tree, the copies' ids are their own, and the page's scripts do not come across them.
  const root = holder.attachShadow({ mode: 'closed' });
  for (const name of Object.keys(FIGURE_EVENTS))
    root.addEventListener(name, (event) => event.stopPropagation());

  const figure = copyOfFigure(host);
  const steps = new Map(host.steps.map((step) => [step, copyOfStep(step)]));
  const labels = host.tags.filter((tag) => tag.localName === 'cg-label' && !tag.closest('cg-step'));
  const copies = [...steps.values(), ...labels.map((label) => label.cloneNode(true) as Element)];
  figure.id ||= 'figure';
  for (const copy of copies) copy.setAttribute('for', figure.id);
  root.append(figure, ...copies);
  document.documentElement.append(holder);
  rebind();
  try {
    await figure.updateComplete;
    return await use({
      async picture(step, options) {
        const copy = steps.get(step)!;
        copy.activate();
        await figure.whenSettled();
        const blob = await figure.toBlob(options);
        return { blob, values: [...copy.querySelectorAll('cg-value')].map((value) => value.textContent) };
      },
    });
  } finally {
    holder.remove();
  }
}
