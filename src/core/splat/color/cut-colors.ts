/** The colours of the nodes of a cut, some of which depend on the view. */
import type { Camera, Size } from '../../geometry/camera.js';
import type { UpAxis } from '../../geometry/camera/framing.js';
import { PLAIN_COLOR, type SphereTree } from '../../geometry/sphere-tree.js';
import { clamp, type Vec3 } from '../../geometry/vector.js';
import type { ModelTraits } from '../traits/traits.js';
import { CELL_NUMBERS } from '../traverse/cells.js';
import type { Cut } from '../traverse/cut.js';
import { Viewpoint } from '../traverse/viewpoint.js';
import { DATA_COLORS, paletteOf, type Palette } from './node-colors.js';
import { distinctColor, LOADED_COLORS, SIZE_COLORS } from './palettes.js';

export const COLOR_BY = [...DATA_COLORS, 'depth', 'size', 'cell', 'loaded'] as const;

export interface Coloring {
  view: Camera & Size;
  colorBy: (typeof COLOR_BY)[number];
  up?: UpAxis;
  maxDepth?: number;
}

/** The entries of `LOADED_COLORS`. */
const [SINGLE_POINT, FINE_ENOUGH, NOT_LOADED] = [0, 1, 2];

const paletteFrom = (colors: Vec3[], entryOf: Palette['entryOf']): Palette => ({
  colors: Uint8Array.from(colors.flat()),
  entryOf,
});

/** A palette whose `entryOf` takes a node's index in the cut. */
export function cutPalette(tree: SphereTree, traits: ModelTraits, cut: Cut, coloring: Coloring): Palette {
  const { nodes, levels, cells } = cut;
  const { view, colorBy, up, maxDepth = Infinity } = coloring;
  const viewpoint = new Viewpoint(view);
  const diameterOf = (index: number): number => viewpoint.diameterOf(tree.spheres, nodes[index]);
  const distinct = (): Vec3[] => Array.from({ length: CELL_NUMBERS }, (_, index) => distinctColor(index));

  switch (colorBy) {
    case 'depth':
      return paletteFrom(distinct(), (index) => levels[index] % CELL_NUMBERS);
    case 'cell':
      return paletteFrom(distinct(), (index) => cells[index]);
    case 'size':
      return paletteFrom(SIZE_COLORS, (index) =>
        clamp(Math.ceil(Math.log2(diameterOf(index))), 0, SIZE_COLORS.length - 1),
      );
    case 'loaded':
      return paletteFrom(Object.values(LOADED_COLORS), (index) => {
        if (tree.childCounts[nodes[index]] === 0) return SINGLE_POINT;
        return levels[index] >= maxDepth || diameterOf(index) <= cut.pixelSize ? FINE_ENOUGH : NOT_LOADED;
      });
    default: {
      const palette = paletteOf(tree, traits, colorBy, up);
      return palette
        ? { ...palette, entryOf: (index) => palette.entryOf(nodes[index]) }
        : paletteFrom([PLAIN_COLOR], () => 0);
    }
  }
}
