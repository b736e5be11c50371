/**
 * Checks a refined mesh against a hierarchy and a view, so that any numbering and any sound heuristic passes. The
 * mesh's vertices are matched to nodes, its cut is inferred, and its triangles are compared with that cut's. Only if
 * they agree is its detail judged: by its silhouette, its folds and its needless splits.
 */
import { readPrintedMesh } from '../../checking/printed-mesh.js';
import { shown, verdictOf, type Finding, type Verdict } from '../../checking/verdict.js';
import { counted } from '../../counted.js';
import { FigureError } from '../../errors.js';
import { sourceOf, type InputFile } from '../../formats/source.js';
import { triangleCount, type Mesh } from '../../geometry/mesh.js';
import { add, scale, type Vec3 } from '../../geometry/vector.js';
import { weld } from '../../geometry/mesh/weld.js';
import { ViewCriteria, type Goal } from '../criteria.js';
import { ActiveFront } from '../front.js';
import type { VertexHierarchy } from '../hierarchy.js';
import { checkFolds } from './check-folds.js';
import { checkNeedless } from './check-needless.js';
import { checkSilhouette, type Silhouettes } from './check-silhouette.js';
import { compareFaces, cornersIn, type ComparedCut } from './compare-faces.js';
import { describeMissing, describeStrays } from './describe-faces.js';
import { detailOf } from './detail.js';
import { findCut } from './find-cut.js';
import { Lineage } from './lineage.js';
import { VertexMatcher, type VertexMatch } from './match-vertices.js';
import { MISPLACEMENTS } from './misplacements.js';

/** Its meshes are in the file's coordinates. */
export interface RefinementVerdict extends Verdict {
  /** The checked mesh, welded. A finding's `face` is one of its triangles. */
  yours: Mesh;
  /** For each of its vertices, the node at that position, or −1. */
  nodes: Int32Array;
  /** Our mesh for the same goal. Its vertices are the nodes. */
  ours: Mesh;
  /** The triangles that the checked mesh's cut has and it lacks. Its vertices are the nodes. */
  missing: Mesh;
  /** The checked mesh's triangles that are wrong, and those that are only needless. */
  extra: number[];
  needless: number[];
  /** Absent unless the mesh is a valid cut. */
  silhouettes?: Silhouettes;
}

const moved = (positions: ArrayLike<number>, by: Vec3): Float64Array =>
  Float64Array.from(positions).map((value, at) => value + by[at % 3]);

const faultCount = ({ strays, missing }: ComparedCut): number => strays.length + missing.length;

const compareWithCut = (lineage: Lineage, mesh: Mesh, { vertexOf }: VertexMatch): ComparedCut =>
  compareFaces(lineage, findCut(lineage, mesh.triangles, vertexOf), vertexOf, mesh);

/** The classic mistake in moving vertices that would make an invalid mesh a valid cut, if there is one. */
function findMisplacement(
  lineage: Lineage,
  mesh: Mesh,
  matcher: VertexMatcher,
  { strays, missing }: ComparedCut,
): Omit<Finding, 'where'> | undefined {
  // Wrong positions would leave holes, or vertices at no active node.
  if (missing.length === 0 && strays.every(({ vertex }) => vertex === undefined)) return undefined;
  const mistake = MISPLACEMENTS.find(({ positions }) =>
    matcher
      .matches(positions(lineage))
      .some((match) => match.unmatched === 0 && faultCount(compareWithCut(lineage, mesh, match)) === 0),
  );
  return (
    mistake && {
      code: mistake.code,
      message: `The faces are right, but not the positions. ${mistake.cause} A contraction moves vertex i by its offset from where it then is, and a split moves it back.`,
    }
  );
}

/** The goal's view is relative to the hierarchy's origin, and the mesh is in the file's coordinates. */
export function checkRefinement(hierarchy: VertexHierarchy, goal: Goal, mesh: Mesh): RefinementVerdict {
  if (triangleCount(mesh) === 0)
    throw new FigureError('geometry', 'The refined mesh has no faces. Write its triangles too.');
  const { origin } = hierarchy;
  const yours = weld({ positions: mesh.positions, triangles: mesh.triangles });
  const centered = { ...yours, positions: moved(yours.positions, scale(origin, -1)) };
  const lineage = new Lineage(hierarchy);
  const matcher = new VertexMatcher(hierarchy, centered);
  const [cut] = matcher
    .matches(hierarchy.positions)
    .map((match) => compareWithCut(lineage, centered, match))
    .sort((one, other) => faultCount(one) - faultCount(other));

  const front = new ActiveFront(hierarchy);
  front.adapt(new ViewCriteria(hierarchy, goal));
  const positions = moved(hierarchy.positions, origin);
  const ours = { positions, triangles: front.triangles() };
  const holes = cut.missing.flatMap((face) => cornersIn(cut, lineage, face));
  const missing = { positions, triangles: Uint32Array.from(holes) };
  const meshes = { yours, nodes: cut.nodeOf, ours, missing };

  if (faultCount(cut) > 0) {
    const strays = describeStrays(cut, yours);
    const misplaced = findMisplacement(lineage, centered, matcher, cut);
    const findings = misplaced
      ? [{ ...misplaced, where: strays[0]?.where ?? {} }]
      : [...strays, describeMissing(cut, missing, add(goal.view.eye, origin))];
    const extra = cut.strays.map(({ triangle }) => triangle);
    return { ...verdictOf(findings), ...meshes, extra, needless: [] };
  }

  const detail = detailOf(lineage, cut, goal);
  const { silhouettes, finding } = checkSilhouette(detail, centered);
  const [folds, needless] = [checkFolds(detail), checkNeedless(detail)];
  const measured = `Any measure of error is allowed: the mesh has ${counted(triangleCount(yours), 'triangle')} where ours has ${triangleCount(ours)}, and its silhouette is out by ${shown(silhouettes.error)} pixels where ${shown(silhouettes.limit)} may be.`;
  const verdict = verdictOf([finding, folds.finding, ...needless.findings], [measured]);
  return { ...verdict, ...meshes, extra: folds.triangles, needless: needless.triangles, silhouettes };
}

/** `checkRefinement` for a file in any mesh format. */
export async function checkRefinementFile(
  hierarchy: VertexHierarchy,
  goal: Goal,
  file: InputFile,
): Promise<RefinementVerdict> {
  return checkRefinement(hierarchy, goal, await readPrintedMesh(sourceOf(file)));
}
