import type { SphereTree } from '../geometry/sphere-tree.js';
import { inSlices } from '../slices.js';
import type { Work } from '../work.js';
import { cutPalette, type Coloring } from './color/cut-colors.js';
import type { ModelTraits } from './traits/traits.js';
import type { Cut } from './traverse/cut.js';

/** A splat's look is its normal xyz (0 is −1 and 255 is 1), its thickness, its sRGB, and one unused byte. */
export const LOOK = { bytes: 8, normal: 0, thickness: 3, color: 4 } as const;

/** A cut as the GPU takes it. */
export interface Splats {
  /** Centre xyz and radius. */
  spheres: Float32Array;
  looks: Uint8Array;
}

export interface PackOptions extends Coloring {
  splatScale?: number;
}

export function* packSplats(
  tree: SphereTree,
  traits: ModelTraits,
  cut: Cut,
  options: PackOptions,
): Work<Splats> {
  const { nodes } = cut;
  const { view, splatScale = 1 } = options;
  const [eyeX, eyeY, eyeZ] = view.eye;
  const { spheres: bounds, cones, thicknesses, oriented } = tree;
  const { colors, entryOf } = cutPalette(tree, traits, cut, options);
  const spheres = new Float32Array(4 * nodes.length);
  const looks = new Uint8Array(LOOK.bytes * nodes.length);

  yield* inSlices('pack', nodes.length, (start, end) => {
    for (let index = start; index < end; index++) {
      const at = 4 * nodes[index];
      const look = LOOK.bytes * index;
      const entry = entryOf(index);
      // An estimated normal has no sign of its own, so it is turned to the eye.
      const away =
        (bounds[at] - eyeX) * cones[at] +
        (bounds[at + 1] - eyeY) * cones[at + 1] +
        (bounds[at + 2] - eyeZ) * cones[at + 2];
      const sign = oriented || away <= 0 ? 1 : -1;
      for (let axis = 0; axis < 3; axis++) {
        spheres[4 * index + axis] = bounds[at + axis];
        // The store rounds down. With a little less than 127.5, this runs from 0 to 255 and cannot wrap.
        looks[look + LOOK.normal + axis] = 128 + 127.4 * sign * cones[at + axis];
        looks[look + LOOK.color + axis] = colors[3 * entry + axis];
      }
      spheres[4 * index + 3] = splatScale * bounds[at + 3];
      looks[look + LOOK.thickness] = thicknesses[nodes[index]];
    }
  });
  return { spheres, looks };
}
