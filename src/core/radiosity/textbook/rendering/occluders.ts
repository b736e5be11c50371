import { BoxIndex } from '../../../geometry/bvh/box-index.js';
import type { Vec3 } from '../../../geometry/vector.js';
import { forEachInSlices, stepsOf } from '../../../slices.js';
import type { Work } from '../../../work.js';
import { cornersOn, type Facet } from '../mesh/facets.js';
import { widenPolygon } from '../mesh/polygon.js';
import { RIM, DEPTH_BIAS } from '../mesh/tolerances.js';

const step = stepsOf('mesh', { index: 3, pack: 1 });

/** How far ahead of its plane a facet is seen by an eye at `height` above that plane. */
export const depthBiasAt = (height: number): number => (height > 0 ? Math.min(DEPTH_BIAS, height / 2) : 0);

/** The facets as things that block light, in flat arrays for inner loops. Each is wider by its rim. */
export class Occluders {
  readonly count: number;
  /** For each facet, its normal and offset. */
  readonly planes: Float64Array;
  /** For each facet, its u and v axes. */
  readonly axes: Float64Array;
  /** Facet f has the corners from `starts[f]` up to `starts[f + 1]`. */
  readonly starts: Uint32Array;
  /** Packed xyz. */
  readonly corners: Float64Array;

  private constructor(
    facets: Facet[],
    readonly search: BoxIndex,
  ) {
    this.count = facets.length;
    this.planes = new Float64Array(4 * this.count);
    this.axes = new Float64Array(6 * this.count);
    this.starts = new Uint32Array(this.count + 1);
    facets.forEach(
      ({ outline }, index) => (this.starts[index + 1] = this.starts[index] + outline.length / 2),
    );
    this.corners = new Float64Array(3 * this.starts[this.count]);
  }

  static *of(facets: Facet[]): Work<Occluders> {
    const withBias = (index: number): Vec3[] => {
      const hull = widenPolygon(facets[index].outline, RIM);
      return [...cornersOn(facets[index], hull), ...cornersOn(facets[index], hull, DEPTH_BIAS)];
    };
    const search = yield* step('index', BoxIndex.of(facets.length, withBias));
    const occluders = new Occluders(facets, search);
    yield* step(
      'pack',
      forEachInSlices('mesh', facets, 1024, (facet, index) => occluders.#pack(index, facet)),
    );
    return occluders;
  }

  #pack(index: number, facet: Facet): void {
    const { uAxis, vAxis } = facet;
    this.planes.set([...facet.normal, facet.offset], 4 * index);
    this.axes.set([...uAxis, ...vAxis], 6 * index);
    const hull = widenPolygon(facet.outline, RIM);
    this.corners.set(cornersOn(facet, hull).flat(), 3 * this.starts[index]);
  }
}
