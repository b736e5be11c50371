/**
 * Checks a mesh against the morph (1 − t)·A + t·B as a surface, so any triangulation and any tie-break passes. Our
 * morph is moved onto the mesh, and at sample points on the faces of each, the layers of both are counted.
 */
import { shown, verdictOf, type Verdict } from '../../checking/verdict.js';
import { boundingBox, sphereAround } from '../../geometry/bounds.js';
import type { CornerTable } from '../../geometry/mesh/corner-table.js';
import type { Mesh } from '../../geometry/mesh.js';
import { length, toDegrees } from '../../geometry/vector.js';
import type { MorphTables } from '../tables.js';
import { wrongFaces, wrongVertices, type Fault } from './causes.js';
import { landmarksOf, weighted } from './landmarks.js';
import { findRegistration, turnOf, UNMOVED, type Landmark, type Registration } from './registration.js';
import { RightMorphs } from './right-morphs.js';
import { SurfaceCover, type Sample } from './surface-cover.js';

export interface MorphVerdict extends Verdict {
  /** Our morph, placed like the checked mesh. */
  ours: { mesh: Mesh; tables: MorphTables };
  /** Our faces that the checked mesh lacks. */
  missing: number[];
  /** Its faces that no right morph has, or has so often, or has facing that way. */
  extra: number[];
}

/** Six printed digits, in three coordinates, of a point and of a plane. */
const ROUNDING = { relative: 2e-5, absolute: 2e-6 };
/** In radians, and in tolerances. A smaller turn or shift may come from rounding, and is not worth a remark. */
const NOTABLE = { turn: 1e-4, shift: 100 };

/** The faces with a wrong sample, the largest first. */
function faultsIn(cover: SurfaceCover, isWrong: (sample: Sample) => boolean): Fault[] {
  const faults = cover.faces.flatMap((_, face) => {
    const sample = cover.samplesOf(face).find(isWrong);
    return sample ? [{ ...sample, face }] : [];
  });
  return faults.sort((p, q) => cover.faces[q.face].area - cover.faces[p.face].area);
}

function assumptionsOf(registration: Registration, tolerance: number): string[] {
  const [turn, { shift }] = [turnOf(registration), registration];
  return [
    ...(turn > NOTABLE.turn ? [`B was turned by ${shown(toDegrees(turn))}° to break ties.`] : []),
    ...(length(shift) > NOTABLE.shift * tolerance ? [`The result was moved by ${shown(shift)}.`] : []),
  ];
}

export function checkMorph(a: CornerTable, b: CornerTable, t: number, mesh: Mesh): MorphVerdict {
  const { center, radius } = sphereAround(boundingBox(mesh.positions));
  const tolerance = ROUNDING.absolute + ROUNDING.relative * (length(center) + radius);
  const landmarks = landmarksOf(a, b);
  const register = (points: Landmark[]): Registration | undefined =>
    findRegistration(points, mesh, tolerance);
  const registration = register(weighted(landmarks, 1 - t, t));

  const ours = new RightMorphs(a, b, t, registration ?? UNMOVED, tolerance);
  const yours = new SurfaceCover(mesh, tolerance);
  const missing = faultsIn(ours.cover, (sample) => ours.needsMoreThan(yours.layersAt(sample).most, sample));
  const extra = faultsIn(yours, (sample) => ours.hasFewerThan(yours.layersAt(sample).least, sample));

  const comparison = { solids: [a, b], t, tolerance, ours, yours, missing, extra };
  const misplaced = registration ? undefined : wrongVertices(comparison, landmarks, register);
  const findings = misplaced ? [misplaced] : wrongFaces(comparison);
  return {
    ...verdictOf(findings, registration && assumptionsOf(registration, tolerance)),
    ours: { mesh: ours.mesh, tables: ours.tables },
    missing: missing.map(({ face }) => face),
    extra: extra.map(({ face }) => face),
  };
}
