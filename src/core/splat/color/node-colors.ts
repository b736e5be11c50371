/** The colours that belong to a node whatever the view, and so can be saved with it. */
import type { UpAxis } from '../../geometry/camera/framing.js';
import type { SphereTree } from '../../geometry/sphere-tree.js';
import { clamp } from '../../geometry/vector.js';
import type { ModelTraits, Range } from '../traits/traits.js';
import { classColor, HEIGHT_RAMP, INTENSITY_RAMP, rampTable } from './palettes.js';

export const DATA_COLORS = ['model', 'height', 'intensity', 'class'] as const;
export type DataColor = (typeof DATA_COLORS)[number];

/** Packed rgb, and the entry of it that each node takes. */
export interface Palette {
  colors: Uint8Array;
  entryOf(node: number): number;
}

const axisOf = (up: UpAxis | undefined): number => (up === 'z' ? 2 : 1);

export const heightRange = ({ heights }: ModelTraits, up: UpAxis | undefined): Range => [
  heights.min[axisOf(up)],
  heights.max[axisOf(up)],
];

/** The model's own colours stand in for what it lacks. Undefined if it has none of those either. */
export function paletteOf(
  tree: SphereTree,
  traits: ModelTraits,
  colorBy: DataColor,
  up: UpAxis | undefined,
): Palette | undefined {
  const { spheres, origin, colors, intensities, classes } = tree;
  if (colorBy === 'height') {
    const axis = axisOf(up);
    const [low, high] = heightRange(traits, up);
    const [base, scale] = [low - origin[axis], 255 / (high - low || Infinity)];
    const entryOf = (node: number): number =>
      clamp(Math.round((spheres[4 * node + axis] - base) * scale), 0, 255);
    return { colors: rampTable(HEIGHT_RAMP), entryOf };
  }
  if (colorBy === 'intensity' && intensities)
    return { colors: rampTable(INTENSITY_RAMP), entryOf: (node) => intensities[node] };
  if (colorBy === 'class' && classes) {
    const table = Array.from({ length: 256 }, (_, code) => classColor(code));
    return { colors: Uint8Array.from(table.flat()), entryOf: (node) => classes[node] };
  }
  return colors && { colors, entryOf: (node) => node };
}

/** The tree with the colours that a figure would show as its own, and without what they were made from. */
export function withBakedColors(
  tree: SphereTree,
  traits: ModelTraits,
  colorBy: DataColor,
  up: UpAxis | undefined,
): SphereTree {
  const palette = paletteOf(tree, traits, colorBy, up);
  const colors =
    palette && palette.colors !== tree.colors ? colorsFrom(palette, tree.nodeCount) : tree.colors;
  return { ...tree, colors, intensities: undefined, classes: undefined };
}

function colorsFrom(palette: Palette, nodeCount: number): Uint8Array {
  const colors = new Uint8Array(3 * nodeCount);
  for (let node = 0; node < nodeCount; node++) {
    const entry = palette.entryOf(node);
    for (let channel = 0; channel < 3; channel++)
      colors[3 * node + channel] = palette.colors[3 * entry + channel];
  }
  return colors;
}
