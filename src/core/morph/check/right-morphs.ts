import { boundingBox, sphereAround } from '../../geometry/bounds.js';
import type { CornerTable } from '../../geometry/mesh/corner-table.js';
import { applyMap, IDENTITY, type Matrix3 } from '../../geometry/linear-map.js';
import { vertexCount, type Mesh } from '../../geometry/mesh.js';
import { add, vectorAt } from '../../geometry/vector.js';
import { finish } from '../../work.js';
import { isConvex } from '../convexity.js';
import { matchSolids } from '../match.js';
import { NormalDiagram } from '../normal-diagram.js';
import { morphAt, type MorphTables } from '../tables.js';
import { withTurn, type Registration } from './registration.js';
import { SurfaceCover, type Sample } from './surface-cover.js';
import { tieBreaks, Ties } from './ties.js';

/** In radians: enough to cross a tie that rounding decided, and one that a program's own perturbation did. */
const TIE_BREAKS = [1e-4, 3e-3].flatMap(tieBreaks);

/** Our morph, and the others that are as right because they break its ties differently. */
export class RightMorphs {
  readonly tables: MorphTables;
  readonly mesh: Mesh;
  readonly cover: SurfaceCover;
  /** Undefined for two convex shapes. */
  readonly #ties: Ties | undefined;
  /** Each is made when a sample first needs it. */
  readonly #alternatives: (() => SurfaceCover)[];

  constructor(
    a: CornerTable,
    b: CornerTable,
    t: number,
    { rotation, shift }: Registration,
    tolerance: number,
  ) {
    const moved = (solid: Mesh, map: Matrix3): Float64Array =>
      Float64Array.from(
        Array.from({ length: vertexCount(solid) }, (_, vertex) =>
          add(applyMap(map, vectorAt(solid.positions, vertex)), shift),
        ).flat(),
      );
    const [start, end] = [moved(a, IDENTITY), moved(b, rotation)];
    const tablesUnder = (map: Matrix3): MorphTables => finish(matchSolids(a, b, { rotation: map }));
    this.tables = tablesUnder(rotation);
    this.mesh = morphAt(this.tables, start, end, t);
    this.cover = new SurfaceCover(this.mesh, tolerance);
    const { radius } = sphereAround(boundingBox(this.mesh.positions));
    const areConvex = [a, b].every((solid) => isConvex(finish(NormalDiagram.of(solid, IDENTITY))));
    this.#ties = areConvex
      ? undefined
      : new Ties({ ...a, positions: start }, { ...b, positions: end }, t, radius);
    this.#alternatives = TIE_BREAKS.map((turn) => {
      let cover: SurfaceCover | undefined;
      return () =>
        (cover ??= new SurfaceCover(
          morphAt(tablesUnder(withTurn(rotation, turn)), start, end, t),
          tolerance,
        ));
    });
  }

  /** Every right morph has more layers here than that. */
  needsMoreThan(layers: number, sample: Sample): boolean {
    if (!this.#allHave((cover) => cover.layersAt(sample).least > layers)) return false;
    const tie = this.#ties?.at(sample);
    return !tie?.isTied || (tie.isOutermost && layers === 0);
  }

  /** No right morph has so many layers here. */
  hasFewerThan(layers: number, sample: Sample): boolean {
    return this.#allHave((cover) => cover.layersAt(sample).most < layers) && !this.#ties?.at(sample).isTied;
  }

  #allHave(test: (cover: SurfaceCover) => boolean): boolean {
    return test(this.cover) && this.#alternatives.every((alternative) => test(alternative()));
  }
}
