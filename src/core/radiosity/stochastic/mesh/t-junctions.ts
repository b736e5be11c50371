// Where a corner of one face lies on an edge of another, the edge gains that corner. Otherwise the two would be
// rasterised apart, with a dotted crack between them, and their light would be interpolated apart, with a seam.
import { forEachNear } from '../../../geometry/bvh/bvh-search.js';
import { buildBvh } from '../../../geometry/bvh.js';
import { forEachInSlices, stepsOf } from '../../../slices.js';
import type { Work } from '../../../work.js';
import { COPLANAR } from '../../visibility/tolerances.js';
import { ABSENT, EdgeTable } from './edge-table.js';
import type { ElementMesh } from './element-mesh.js';

const SHARED = -2;
/** The two sides of one sheet do not close each other's edges. */
const BACK_TO_BACK = -0.99;

const step = stepsOf('mesh', { list: 2, index: 1, join: 2 });

/** The edges that only one of `elements` has. */
function* openEdges(mesh: ElementMesh, elements: number[]): Work<[from: number, to: number][]> {
  const owners = new EdgeTable();
  yield* forEachInSlices('mesh', elements, 4096, (element) => {
    const { ring } = mesh;
    const triangle = mesh.triangles[element];
    for (let size = mesh.readRing(element), corner = 0, last = size - 1; corner < size; last = corner++) {
      const owner = owners.get(ring[last], ring[corner]);
      if (owner === ABSENT) owners.set(ring[last], ring[corner], triangle);
      else if (owner !== SHARED && mesh.surface.alignment(owner, triangle) > BACK_TO_BACK)
        owners.set(ring[last], ring[corner], SHARED);
    }
  });
  const edges: [number, number][] = [];
  owners.forEach((from, to, owner) => owner !== SHARED && edges.push([from, to]));
  return edges;
}

export function* joinTJunctions(mesh: ElementMesh, elements: number[]): Work<void> {
  const edges = yield* step('list', openEdges(mesh, elements));
  const { xyz } = mesh.surface.points;
  const ends = [...new Set(edges.flat())];
  const boxes = new Float64Array(6 * ends.length).map(
    (_, at) => xyz[3 * ends[Math.floor(at / 6)] + (at % 3)],
  );
  const bvh = yield* step('index', buildBvh(boxes, { fillsLeaves: true }));
  const box = new Float64Array(6);

  function join([from, to]: number[]): void {
    for (let axis = 0; axis < 3; axis++) {
      box[axis] = Math.min(xyz[3 * from + axis], xyz[3 * to + axis]) - COPLANAR;
      box[axis + 3] = Math.max(xyz[3 * from + axis], xyz[3 * to + axis]) + COPLANAR;
    }
    const { points } = mesh.surface;
    const squared = points.distanceSquared(from, to);
    const between: number[] = [];
    forEachNear(bvh, box, (index) => {
      const point = ends[index];
      const isBetween =
        points.distanceSquared(from, point) < squared && points.distanceSquared(point, to) < squared;
      if (isBetween && 2 * points.areaOf(from, to, point) < COPLANAR * Math.sqrt(squared))
        between.push(point);
    });
    between.sort((a, b) => points.distanceSquared(from, a) - points.distanceSquared(from, b));
    between.forEach((point, index) => mesh.splitEdge(between[index - 1] ?? from, to, point));
  }
  yield* step('join', forEachInSlices('mesh', edges, 2048, join));
}
