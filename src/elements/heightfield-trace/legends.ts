import type { Drape } from '../../core/heightfield/map/drape.js';
import { CONTOUR, HEAT, MAX_HEAT_STEPS, tintAt, TRACK } from '../../core/heightfield/render/palette.js';
import type { Coloring } from '../../core/heightfield/options.js';
import type { Rgb } from '../../core/heightfield/scene/scene.js';
import { formatNumber } from '../ui/facts.js';
import type { Legend } from '../ui/legend.js';
import type { ShownLayers } from './layers.js';
import type { Model } from './terrain-input.js';

/** What a picture holds that may need a key. */
export interface LegendInput {
  model: Model;
  layers: ShownLayers;
  coloring: Coloring;
  tints: Rgb[] | undefined;
  contourInterval: number | undefined;
  exaggeration: number;
  /** Only if there is to be a scale bar. */
  metersPerPixel: number | undefined;
  showsLegend: boolean;
}

/** Enough that the step from sea to land is sharp. */
const RAMP_COLORS = 48;

const HEAT_LEGEND: Legend = {
  kind: 'ramp',
  title: 'Steps a pixel',
  colors: HEAT,
  from: 1,
  to: MAX_HEAT_STEPS,
  logarithmic: true,
  ticks: [1, 10, 100, 1000],
  format: String,
};

function heightLegend({ model, tints }: LegendInput): Legend {
  const [from, to] = [model.bounds.box.min[2], model.bounds.box.max[2]];
  const colors = Array.from({ length: RAMP_COLORS }, (_, at) =>
    tintAt(at / (RAMP_COLORS - 1), from, to, tints),
  );
  return {
    kind: 'ramp',
    title: model.assumed?.includes('height') ? 'Height (assumed m)' : 'Height (m)',
    colors,
    from,
    to,
  };
}

/** Whether a drape leaves no tints to be seen. Its last level is the mean of all its texels. */
function isCovered(drape: Drape | undefined): boolean {
  if (!drape) return false;
  const { left, top, right, bottom } = drape.window;
  return (
    Math.max(left, top) <= 0 && Math.min(right, bottom) >= 1 && drape.levels.at(-1)!.data[0] >>> 24 === 255
  );
}

/** A map of steps and an exaggeration would mislead without their keys, so those are always there. */
export function legendsOf(input: LegendInput): (Legend | false)[] {
  const { model, layers, coloring, contourInterval, exaggeration, metersPerPixel, showsLegend } = input;
  const { min, max } = model.bounds.box;
  const entries = [
    ...(contourInterval
      ? [{ label: `Contours every ${formatNumber(contourInterval)} m`, color: CONTOUR }]
      : []),
    ...(layers.overlay ? [{ label: layers.overlay.name, color: TRACK }] : []),
  ];
  return [
    coloring === 'steps' && HEAT_LEGEND,
    showsLegend &&
      coloring === 'height' &&
      !isCovered(layers.drape?.content.value) &&
      max[2] > min[2] &&
      heightLegend(input),
    showsLegend && coloring !== 'steps' && entries.length > 0 && { kind: 'swatches', entries },
    !!metersPerPixel && {
      kind: 'scale',
      perPixel: metersPerPixel,
      unit: model.assumed?.includes('cell') ? 'm (assumed)' : 'm',
    },
    exaggeration !== 1 && { kind: 'swatches', title: `Heights × ${formatNumber(exaggeration)}`, entries: [] },
  ];
}
