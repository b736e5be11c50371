// The elements as they are drawn. For smooth shading, a vertex takes the mean of the elements that meet there.
import { scale } from '../../../geometry/vector.js';
import type { Work } from '../../../work.js';
import { withTriangles } from '../../display/element-triangles.js';
import { packPolygons } from '../../scene/scene.js';
import type { RoomMesh } from '../../solution.js';
import { stitching } from '../progress.js';
import type { Substructure } from '../substructure.js';
import { stitch } from './stitching.js';

export class DisplayMesh {
  readonly #areas: number[];

  private constructor(
    readonly mesh: RoomMesh,
    areas: number[],
  ) {
    this.#areas = areas;
  }

  static *of({ room, elements, patchOf }: Substructure): Work<DisplayMesh> {
    const { rings, vertices } = yield* stitch(elements);
    const mesh = yield* stitching(
      'triangles',
      withTriangles({
        origin: room.origin,
        positions: Float32Array.from(vertices.flatMap((point) => scale(point, room.size))),
        elements: packPolygons(rings),
        faces: Uint32Array.from(elements, ({ facet }) => facet.face),
        patches: patchOf,
      }),
    );
    return new DisplayMesh(
      mesh,
      elements.map(({ area }) => area),
    );
  }

  /** Packed RGB, from that of the elements. Each counts by its area. */
  atVertices(values: Float32Array): Float32Array {
    const { corners, ends } = this.mesh.elements;
    const sums = new Float64Array(this.mesh.positions.length);
    const totals = new Float64Array(sums.length / 3);
    for (let element = 0, corner = 0; element < ends.length; element++) {
      for (const area = this.#areas[element]; corner < ends[element]; corner++) {
        totals[corners[corner]] += area;
        for (let channel = 0; channel < 3; channel++)
          sums[3 * corners[corner] + channel] += area * values[3 * element + channel];
      }
    }
    return Float32Array.from(sums, (sum, at) => sum / totals[Math.floor(at / 3)]);
  }
}
