import { MEGABYTE } from './settings.js';
import type { SplatFrame } from './splat-frame.js';

/** Where a settled picture is not what the settings ask for, and why. */
export function remarksOn({ model, request, splats }: SplatFrame): string[] {
  const { input, traits } = model;
  const { colorBy, memory } = request;
  const lacksColors =
    (colorBy === 'intensity' && !traits.intensityRange) || (colorBy === 'class' && !traits.classes);
  const megabytes = Number((memory / MEGABYTE).toPrecision(3));
  return [
    input && lacksColors && `${input.name} has no ${colorBy} to colour by.`,
    splats.lacks === 'memory' &&
      `This view needs more than memory="${megabytes}" allows, so its picture is coarser.`,
  ].filter((remark) => typeof remark === 'string');
}
