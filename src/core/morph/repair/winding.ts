import { emptyBox, growBox, type Box } from '../../geometry/bounds.js';
import {
  BORDER,
  next,
  previous,
  reverseTriangle,
  triangleOf,
  type CornerTable,
} from '../../geometry/mesh/corner-table.js';
import { cross, dot, subtract, vectorAt } from '../../geometry/vector.js';
import { forEachIndex } from '../../slices.js';
import type { Work } from '../../work.js';

const TRIANGLES_PER_STEP = 1 << 13;

interface Winding {
  /** The connected part that each triangle is in. */
  parts: Int32Array;
  /** How many edges were cut because no winding can agree there, as on a Möbius strip. */
  twisted: number;
}

/**
 * Reverses triangles until each connected part winds one way, and cuts it where that cannot be done. Edges whose
 * triangles agreed in the file are crossed first, so that any cut runs where the file itself disagreed.
 */
export function* windAlike(table: CornerTable): Work<Winding> {
  const { triangles, opposites } = table;
  const parts = new Int32Array(triangles.length / 3).fill(-1);
  const isReversed = new Uint8Array(parts.length);
  // A flood fill, with a stack of triangles to visit and one of edges to cross when nothing else is left.
  const pending: number[] = [];
  const postponed: number[] = [];
  let [seed, partCount, twisted] = [0, 0, 0];
  const agrees = (corner: number): boolean =>
    triangles[next(corner)] === triangles[previous(opposites[corner])];
  const isUnreached = (corner: number): boolean =>
    opposites[corner] !== BORDER && parts[triangleOf(opposites[corner])] < 0;
  const crossEdge = (corner: number): void => {
    const neighbor = triangleOf(opposites[corner]);
    isReversed[neighbor] = Number(!agrees(corner));
    if (isReversed[neighbor]) reverseTriangle(table, neighbor);
    parts[neighbor] = parts[triangleOf(corner)];
    pending.push(neighbor);
  };
  const nextTriangle = (): number => {
    while (pending.length === 0 && postponed.length > 0) {
      const corner = postponed.pop()!;
      if (isUnreached(corner)) crossEdge(corner);
    }
    if (pending.length > 0) return pending.pop()!;
    while (parts[seed] >= 0) seed++;
    parts[seed] = partCount++;
    return seed;
  };
  const visit = (triangle: number): void => {
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      if (isUnreached(corner)) {
        const agreedInFile = agrees(corner) === !isReversed[triangle];
        if (agreedInFile) crossEdge(corner);
        else postponed.push(corner);
      } else if (opposites[corner] !== BORDER && !agrees(corner)) {
        opposites[opposites[corner]] = BORDER;
        opposites[corner] = BORDER;
        twisted++;
      }
    }
  };
  yield* forEachIndex('wind', parts.length, TRIANGLES_PER_STEP, () => visit(nextTriangle()));
  return { parts, twisted };
}

interface Part extends Box {
  volume: number;
  /** A vertex of the part. Volumes are summed about it, so that far-off coordinates do not drown them. */
  anchor: number;
}

const encloses = (outer: Box, inner: Box): boolean =>
  outer.min.every((low, axis) => low < inner.min[axis] && outer.max[axis] > inner.max[axis]);

/**
 * Turns each inside-out part of a closed mesh, and returns the volume of all the parts. One that faces inwards
 * within the box of the largest is a cavity, and stays so.
 */
export function* faceOutwards(table: CornerTable): Work<number> {
  const { positions, triangles } = table;
  // The mesh already winds alike, but its caps have no part yet.
  const { parts: partOf } = yield* windAlike(table);
  const parts: Part[] = [];
  const measure = (triangle: number): void => {
    const vertices = vectorAt(triangles, triangle);
    const part = (parts[partOf[triangle]] ??= { ...emptyBox(), volume: 0, anchor: vertices[0] });
    for (const vertex of vertices) growBox(part, positions, vertex);
    const [a, b, c] = vertices.map((vertex) =>
      subtract(vectorAt(positions, vertex), vectorAt(positions, part.anchor)),
    );
    part.volume += dot(a, cross(b, c)) / 6;
  };
  yield* forEachIndex('wind', partOf.length, TRIANGLES_PER_STEP, measure);

  const largest = parts.reduce((a, b) => (Math.abs(b.volume) > Math.abs(a.volume) ? b : a));
  const isInsideOut = parts.map((part) => (encloses(largest, part) ? largest : part).volume < 0);
  yield* forEachIndex('wind', partOf.length, TRIANGLES_PER_STEP, (triangle) => {
    if (isInsideOut[partOf[triangle]]) reverseTriangle(table, triangle);
  });
  return parts.reduce((sum, { volume }) => sum + Math.abs(volume), 0);
}
