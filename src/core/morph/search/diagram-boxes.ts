/** Boxes that surely hold the points, arcs and regions of a normal diagram. Each is three lows and three highs. */
import { triangleOf } from '../../geometry/mesh/corner-table.js';
import { inSlices } from '../../slices.js';
import type { Work } from '../../work.js';
import { ROUNDING, type NormalDiagram } from '../normal-diagram.js';

/** The sum of the three sides of the box at offset `at`. */
export const boxWidth = (boxes: Float64Array, at: number): number =>
  boxes[at + 3] - boxes[at] + boxes[at + 4] - boxes[at + 1] + boxes[at + 5] - boxes[at + 2];

export function normalBoxes({ normals }: NormalDiagram): Float64Array {
  const boxes = new Float64Array((6 * normals.length) / 4);
  for (let face = 0; 4 * face < normals.length; face++) {
    for (let axis = 0; axis < 3; axis++) {
      boxes[6 * face + axis] = normals[4 * face + axis] - normals[4 * face + 3];
      boxes[6 * face + axis + 3] = normals[4 * face + axis] + normals[4 * face + 3];
    }
  }
  return boxes;
}

export interface Arcs {
  /** One corner for each edge that is not flat. A flat edge is a maximum along no direction. */
  corners: Uint32Array;
  boxes: Float64Array;
  /** For each corner of such an edge, its place in `corners`. */
  arcOf: Uint32Array;
}

/** A convex edge's arc joins its faces' normals. A reflex edge's is the antipode of that. */
function boxArc(diagram: NormalDiagram, corner: number, boxes: Float64Array, at: number): void {
  const { normals, directions, bends, mesh } = diagram;
  const sign = bends[corner];
  // Either way, the arc turns from `start` to `end` about the edge's direction.
  const start = 4 * triangleOf(sign > 0 ? corner : mesh.opposites[corner]);
  const end = 4 * triangleOf(sign > 0 ? mesh.opposites[corner] : corner);
  const margin = normals[start + 3] + normals[end + 3];
  // j and k are the other two axes. A point p of the arc moves along direction × p, which gives the slopes.
  for (let axis = 0, j = 1, k = 2; axis < 3; j = k, k = axis++) {
    const from = sign * normals[start + axis];
    const to = sign * normals[end + axis];
    const dj = directions[3 * corner + j];
    const dk = directions[3 * corner + k];
    const slopeFrom = sign * (dj * normals[start + k] - dk * normals[start + j]);
    const slopeTo = sign * (dj * normals[end + k] - dk * normals[end + j]);
    // The arc holds its circle's lowest point if it starts by falling and ends by rising. The last test stops a
    // short arc near the top, whose slopes are only rounding noise, from claiming the bottom.
    const hasBottom = slopeFrom < 0 && slopeTo > 0 && from + to < 1;
    const hasTop = slopeFrom > 0 && slopeTo < 0 && from + to > -1;
    boxes[at + axis] = (hasBottom ? -Math.sqrt(dj * dj + dk * dk) : Math.min(from, to)) - margin;
    boxes[at + axis + 3] = (hasTop ? Math.sqrt(dj * dj + dk * dk) : Math.max(from, to)) + margin;
  }
}

export function* findArcs(diagram: NormalDiagram): Work<Arcs> {
  const { opposites } = diagram.mesh;
  const corners = new Uint32Array(opposites.length / 2);
  const boxes = new Float64Array(6 * corners.length);
  const arcOf = new Uint32Array(opposites.length);
  let count = 0;
  yield* inSlices('arcs', opposites.length, (start, end) => {
    for (let corner = start; corner < end; corner++) {
      if (opposites[corner] < corner || diagram.bends[corner] === 0) continue;
      boxArc(diagram, corner, boxes, 6 * count);
      arcOf[corner] = arcOf[opposites[corner]] = count;
      corners[count++] = corner;
    }
  });
  return { corners: corners.subarray(0, count), boxes: boxes.subarray(0, 6 * count), arcOf };
}

/** Whether another edge of the same vertex rises all along a reflex edge's arc, which then bounds no region. */
function isDominated({ normals, directions, mesh }: NormalDiagram, reflex: number, other: number): boolean {
  // The arc's ends are the opposites of the normals, so an edge rises there if it falls along the normal.
  const risesAtEnd = (face: number): boolean =>
    normals[4 * face] * directions[3 * other] +
      normals[4 * face + 1] * directions[3 * other + 1] +
      normals[4 * face + 2] * directions[3 * other + 2] <
    -normals[4 * face + 3];
  return risesAtEnd(triangleOf(reflex)) && risesAtEnd(triangleOf(mesh.opposites[reflex]));
}

/** Far above any rounding, so that a border on a pole's equator surely counts as in its hemisphere. */
const POLE_MARGIN = 0.5;

/**
 * Writes the box of a vertex's region. Its border lies on the arcs of the vertex's edges, and only a pole, where
 * an axis meets the sphere, can reach further along that axis than the border does.
 */
export function boxVertexRegion(diagram: NormalDiagram, arcs: Arcs, vertex: number, box: Float64Array): void {
  const { spokes, firstSpoke, bends, directions } = diagram;
  const first = firstSpoke[vertex];
  const valence = firstSpoke[vertex + 1] - first;
  for (let axis = 0; axis < 3; axis++) {
    box[axis] = Infinity;
    box[axis + 3] = -Infinity;
  }
  // A bit for each axis along which some edge falls, or rises. Such an edge rules out the pole that it heads for.
  let falling = 0;
  let rising = 0;
  for (let index = 0; index < valence; index++) {
    const spoke = spokes[first + index];
    // To stay linear in the valence, only the edge half-way round is tried. A miss only makes the box looser.
    const isBorder =
      bends[spoke] > 0 ||
      (bends[spoke] < 0 &&
        !isDominated(diagram, spoke, spokes[first + ((index + (valence >> 1)) % valence)]));
    const at = 6 * arcs.arcOf[spoke];
    for (let axis = 0; axis < 3; axis++) {
      if (directions[3 * spoke + axis] < -ROUNDING) falling |= 1 << axis;
      if (directions[3 * spoke + axis] > ROUNDING) rising |= 1 << axis;
      if (!isBorder) continue;
      if (arcs.boxes[at + axis] < box[axis]) box[axis] = arcs.boxes[at + axis];
      if (arcs.boxes[at + axis + 3] > box[axis + 3]) box[axis + 3] = arcs.boxes[at + axis + 3];
    }
  }
  if (box[0] === Infinity) return;
  for (let axis = 0; axis < 3; axis++) {
    // No edge rules out either pole of a flat vertex. But a region that holds a pole has border in its hemisphere.
    if (!(falling & (1 << axis)) && box[axis] < POLE_MARGIN) box[axis] = -1;
    if (!(rising & (1 << axis)) && box[axis + 3] > -POLE_MARGIN) box[axis + 3] = 1;
  }
}
