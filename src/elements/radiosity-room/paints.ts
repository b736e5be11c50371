// Colours for each corner of each element: the unshot power, and a patch's form factors.
import type { SavedRoom } from '../../core/radiosity/files/saved-room.js';
import type { Rgb, Scene } from '../../core/radiosity/scene/scene.js';
import { forEachCorner } from '../../core/radiosity/solution.js';
import { fromSrgb } from '../../core/srgb.js';
import { INK } from '../figure/drawing/color.js';
import type { Ramp } from '../ui/legend.js';
import type { InspectedPatch } from './solving.js';

export const UNSHOT_INK = INK.purple;
/** A little of the light shows through even the deepest. */
const DEEPEST_TINT = 0.92;

/** From no form factor to the greatest, in sRGB. */
const HEAT: Rgb[] = [
  [0.13, 0.13, 0.2],
  [0.42, 0.16, 0.45],
  [0.85, 0.3, 0.25],
  [1, 0.68, 0.2],
  [1, 0.97, 0.7],
];

/** The more power a patch has yet to shoot, the deeper its tint. The deepest shoots next. */
export function unshotPaint({ solution: { mesh }, state: { unshot } }: SavedRoom): Float32Array {
  const powers = new Float64Array(unshot.length / 3).map(
    (_, patch) => unshot[3 * patch] + unshot[3 * patch + 1] + unshot[3 * patch + 2],
  );
  const most = powers.reduce((a, b) => Math.max(a, b), 0);
  const ink = UNSHOT_INK.map(fromSrgb);
  const paint = new Float32Array(4 * mesh.elements.corners.length);
  forEachCorner(mesh, (corner, element) => {
    paint.set(ink, 4 * corner);
    paint[4 * corner + 3] = DEEPEST_TINT * (powers[mesh.patches[element]] / most || 0);
  });
  return paint;
}

/** The form factor per unit of area at which the heat scale ends. A few next to the patch may lie beyond it. */
function hottestDensity({ densities }: Pick<InspectedPatch, 'densities'>): number {
  const seen = densities.filter((density) => density > 0).sort();
  return seen[Math.floor(0.98 * seen.length)] ?? 1;
}

/** One sRGB channel at a share of the scale. The square root spreads the low values, which most of a room has. */
function heatAt(share: number, channel: number): number {
  const place = (HEAT.length - 1) * Math.min(0.9999, Math.sqrt(share));
  const [from, to] = [HEAT[Math.floor(place)][channel], HEAT[Math.floor(place) + 1][channel]];
  return from + (place % 1) * (to - from);
}

export function heatLegend(view: InspectedPatch): Ramp {
  const [steps, to] = [24, hottestDensity(view)];
  const colors = Array.from({ length: steps + 1 }, (_, step) =>
    [0, 1, 2].map((channel) => heatAt(step / steps, channel)),
  );
  return { kind: 'ramp', title: 'Form factor per area', colors, from: 0, to, ticks: [0, to] };
}

/** The heat scale as opaque paint. Unseen faces differ a little, so that their shapes show. */
export function heatPaint(view: InspectedPatch, scene: Scene): Float32Array {
  const {
    drawing: { mesh },
    densities,
  } = view;
  const hottest = hottestDensity(view);
  const paint = new Float32Array(4 * mesh.elements.corners.length).fill(1);
  forEachCorner(mesh, (corner, element) => {
    const [face, share] = [mesh.faces[element], densities[element] / hottest];
    const { reflectance } = scene.materials[scene.faceMaterials[face]];
    for (let channel = 0; channel < 3; channel++) {
      const unseen = HEAT[0][channel] + 0.05 * reflectance[channel] + 0.025 * (face % 3);
      paint[4 * corner + channel] = fromSrgb(share > 0 ? heatAt(share, channel) : unseen);
    }
  });
  return paint;
}
