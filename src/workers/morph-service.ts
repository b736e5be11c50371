import { counted } from '../core/counted.js';
import { buildCornerTable, type CornerTable } from '../core/geometry/mesh/corner-table.js';
import type { UpAxis } from '../core/geometry/camera/framing.js';
import { triangleCount, type Mesh } from '../core/geometry/mesh.js';
import { PRIMITIVES, sphere, standing } from '../core/geometry/shapes/primitives.js';
import { drawGaussMap, type GaussMap } from '../core/morph/display/gauss-map.js';
import { fit, gatherEnds, type Fitted, type Geometry } from '../core/morph/display/geometry.js';
import { writeMorphAt, writeMorphGlb } from '../core/morph/display/export.js';
import type { Matrix3 } from '../core/geometry/linear-map.js';
import type { Morph } from '../core/morph/match.js';
import type { PrimitiveName } from '../core/geometry/shapes/primitive-names.js';
import { matchWithinLimit } from '../core/morph/size.js';
import { makeSolid, type Solid } from '../core/morph/solid.js';
import { reduceMesh } from '../core/refine/simplify/reduce.js';
import { markTransferable } from '../core/threads/protocol.js';
import { timed } from '../core/timed.js';
import type { Work } from '../core/work.js';

export type FittedSolid = Solid & Fitted;
export type DrawnMorph = Morph & Geometry & { ms: number };
export type DrawnGaussMap = GaussMap & { globe: Geometry };

export interface MatchResult {
  morph: DrawnMorph;
  /** For A and for B: the shape that stood in for it, if the morph would have been too large. */
  simplified: (FittedSolid | undefined)[];
  warnings: string[];
}

const GLOBE_DETAIL = 16;

const simplifiedNote = (original: Solid, simplified: Solid): string =>
  `${original.name} was simplified from ${counted(triangleCount(original), 'triangle')} to ` +
  `${triangleCount(simplified).toLocaleString('en-US')}, since the exact morph would be too large.`;

/** The page draws and picks from every result, so none of them is held here. */
export class MorphService {
  *primitive(name: PrimitiveName, up: UpAxis): Work<FittedSolid> {
    const { table } = yield* buildCornerTable(standing(PRIMITIVES[name](), up));
    return markTransferable({ ...table, ...fit(table), name, warnings: [] });
  }

  *solid(name: string, mesh: Mesh): Work<FittedSolid> {
    const solid = yield* makeSolid(name, mesh);
    return markTransferable({ ...solid, ...fit(solid) });
  }

  *match(a: FittedSolid, b: FittedSolid, rotation: Matrix3): Work<MatchResult> {
    const { result, ms } = yield* timed(matchWithinLimit([a, b], reduceMesh, { rotation }));
    const simplified = [a, b].map((original, side) => {
      const solid = result.pair[side];
      return solid === original ? undefined : { ...solid, ...fit(solid, original.box) };
    });
    const [start, end] = [a, b].map((original, side) =>
      gatherEnds(result.morph.pairs, side, (simplified[side] ?? original).geometry.start),
    );
    const warnings = [a, b].flatMap((original, side) =>
      simplified[side] ? simplifiedNote(original, simplified[side]) : [],
    );
    return markTransferable({ morph: { ...result.morph, start, end, ms }, simplified, warnings });
  }

  *gaussMap(a: CornerTable, b: CornerTable, morph: Morph): Work<DrawnGaussMap> {
    return markTransferable({
      ...(yield* drawGaussMap(a, b, morph)),
      globe: fit(sphere(GLOBE_DETAIL)).geometry,
    });
  }

  meshFile(...args: Parameters<typeof writeMorphAt>): Blob {
    return new Blob([...writeMorphAt(...args)], { type: 'text/plain' });
  }

  glbFile(...args: Parameters<typeof writeMorphGlb>): Blob {
    return new Blob([writeMorphGlb(...args)], { type: 'model/gltf-binary' });
  }
}
