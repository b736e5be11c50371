// Elements as triangles, for drawing and for picking.
import { forEachIndex } from '../../slices.js';
import type { Work } from '../../work.js';
import { cornersOf } from '../scene/scene.js';
import type { RoomMesh } from '../solution.js';

/** Cuts off the best-shaped ear again and again. A plain fan would lose the vertices that lie on its first edges. */
function clipEars(positions: Float32Array, ring: Uint32Array): number[] {
  const offset = (from: number, to: number, axis: number): number =>
    positions[3 * ring[to] + axis] - positions[3 * ring[from] + axis];
  const doubleArea = (a: number, b: number, c: number): number => {
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const next = (axis + 1) % 3;
      squared += (offset(a, b, axis) * offset(a, c, next) - offset(a, b, next) * offset(a, c, axis)) ** 2;
    }
    return Math.sqrt(squared);
  };
  const left = [0, 1];
  let areaLeft = 0;
  for (let corner = 2; corner < ring.length; corner++)
    areaLeft += doubleArea(0, left.push(corner) - 2, corner);
  const triangles: number[] = [];
  while (left.length > 3) {
    let best = { place: 0, shape: -1, area: 0 };
    for (let place = 0; place < left.length; place++) {
      const before = left.at(place - 1)!;
      const after = left[(place + 1) % left.length];
      const area = doubleArea(before, left[place], after);
      const cut =
        offset(before, after, 0) ** 2 + offset(before, after, 1) ** 2 + offset(before, after, 2) ** 2;
      // An ear that takes all the area would leave the other vertices on a line.
      const shape = area > 0.999 * areaLeft ? 0 : area / cut;
      // A later ear must be clearly better, so that rounding does not choose a rectangle's diagonal.
      if (shape > 1.001 * best.shape) best = { place, shape, area };
    }
    triangles.push(left.at(best.place - 1)!, left[best.place], left[(best.place + 1) % left.length]);
    areaLeft -= best.area;
    left.splice(best.place, 1);
  }
  return triangles.concat(left);
}

/** Rings longer than this have so many vertices that a fan loses nothing worth the time. */
const LONGEST_CLIPPED = 64;

export function* withTriangles(mesh: Omit<RoomMesh, 'triangles'>): Work<RoomMesh> {
  const { ends } = mesh.elements;
  const count = ends.reduce(
    (sum, end, element) => sum + Math.max(0, end - (element && ends[element - 1]) - 2),
    0,
  );
  const [corners, owners] = [new Uint32Array(3 * count), new Uint32Array(count)];
  let at = 0;
  yield* forEachIndex('stitch', ends.length, 4096, (element) => {
    const start = element && ends[element - 1];
    const size = ends[element] - start;
    const ears =
      size > 3 && size <= LONGEST_CLIPPED && clipEars(mesh.positions, cornersOf(mesh.elements, element));
    for (let corner = 0; corner < 3 * (size - 2); corner++, at++) {
      const ofFan = corner % 3 && Math.floor(corner / 3) + (corner % 3);
      corners[at] = start + (ears ? ears[corner] : ofFan);
      owners[Math.floor(at / 3)] = element;
    }
  });
  return { ...mesh, triangles: { corners, elements: owners } };
}
