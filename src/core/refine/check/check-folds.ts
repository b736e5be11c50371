/** Triangles that show their backs where the surface faces the eye. They come of splits that Hoppe's rule forbids. */
import { Faults, type Finding } from '../../checking/verdict.js';
import { counted } from '../../counted.js';
import { focalLength } from '../../geometry/camera.js';
import { cross, distance, dot, length, subtract, vectorAt } from '../../geometry/vector.js';
import { cornersIn } from './compare-faces.js';
import { isDegenerate } from './cut.js';
import { pointOf, type Detail } from './detail.js';

/** A fold that is narrower than this, in pixels, does not show. */
const LEAST_WIDTH = 1;

/** The pixels across a triangle of three nodes, if the program has folded it over in view. Otherwise 0. */
function widthOfFold({ hierarchy, goal: { view }, loose }: Detail, nodes: number[]): number {
  const { positions, parents } = hierarchy;
  const [a, b, c] = nodes.map((node) => vectorAt(positions, node));
  const normal = cross(subtract(b, a), subtract(c, a));
  if (!nodes.every((node) => dot(loose.bounds.axes[node], normal) < 0)) return 0;
  if (!nodes.some((node) => loose.distanceOutside(node) < 0 && loose.turnFromEye(node) < Math.PI / 2))
    return 0;
  // If the three were vertices at one moment, the contractions themselves made the fold.
  if (nodes.every((node) => parents[node] < 0 || parents[node] > Math.max(...nodes))) return 0;
  const longest = Math.max(distance(a, b), distance(b, c), distance(c, a));
  return ((length(normal) / longest) * focalLength(view)) / distance(a, view.eye);
}

/** Whether some node is split while a face that Hoppe's rule needs for that is dead. */
function hasEarlySplit({ lineage, cut, inner }: Detail): boolean {
  const isDead = (face: number): boolean => isDegenerate(cornersIn(cut, lineage, face));
  return inner.some((node) => cut.isSplit[node] && lineage.neighborFaces(node).some(isDead));
}

export function checkFolds(detail: Detail): { triangles: number[]; finding?: Finding } {
  const { hierarchy, lineage, cut } = detail;
  const folds = new Faults<{ face: number; node: number }>();
  const triangles: number[] = [];
  cut.faceOf.forEach((face, triangle) => {
    const nodes = cornersIn(cut, lineage, face);
    const excess = widthOfFold(detail, nodes) - LEAST_WIDTH;
    if (excess > 0) triangles.push(triangle);
    folds.note(excess, () => ({ face: triangle, node: nodes[0] }));
  });
  if (folds.count === 0 || !hasEarlySplit(detail)) return { triangles: [] };
  const finding = folds.report(({ face, node }, count) => ({
    code: 'fold-over',
    message: `The surface folds over in view, at ${counted(count, 'triangle')}. Some nodes are split while the faces beside their new ones are dead. Force the splits that bring those back first.`,
    where: { face, node, point: pointOf(hierarchy, node) },
  }));
  return { triangles, finding };
}
