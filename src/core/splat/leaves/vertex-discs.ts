/** The disc at each vertex of a mesh, by the kernel. The results lie in its memory, and triangles pass through it in slices. */
import wasm from '#kernels/vertex-discs';
import { COSINE_SLACK } from '../../geometry/cones.js';
import type { Mesh } from '../../geometry/mesh.js';
import { SUM_BYTES, UNCOVERED } from '../../kernels/vertex-discs-layout.js';
import { inSlices } from '../../slices.js';
import type { Work } from '../../work.js';
import type { KernelMemory } from '../build/kernel-memory.js';
import type { Discs } from '../surfels.js';

/** An engine swaps in optimised code only between calls, so each call takes only so many triangles or vertices. */
const SLICE_LENGTH = 1 << 13;

interface Kernel {
  begin(): void;
  addTriangles(count: number, ...addresses: number[]): void;
  writeNormals(first: number, end: number, sums: number, normals: number): void;
  holdTriangles(count: number, ...addressesAndSlack: number[]): void;
  meanRadius(): number;
  isClosed(): number;
}

export interface Surface {
  positions: Float32Array;
  triangles: Uint32Array;
  /** At each vertex, the mean of its triangles' normals, weighted by their areas. */
  normals: Float32Array;
  /** Of the smallest circle round each triangle, and their mean by area. */
  triangleRadii: Float32Array;
  meanRadius: number;
  isClosed: boolean;
}

/**
 * What `measureSurface` and `vertexDiscs` need: sums, a position and a normal for each vertex, a radius for each
 * triangle, and a slice of triangles each.
 */
export const surfaceBytes = ({ positions, triangles }: Mesh): number =>
  (SUM_BYTES + 12 + 12) * (positions.length / 3) + 4 * (triangles.length / 3) + 2 * 12 * SLICE_LENGTH;

export function* measureSurface(
  positions: Float32Array,
  triangles: Uint32Array,
  memory: KernelMemory,
): Work<Surface> {
  const kernel = memory.kernel<Kernel>(wasm);
  const count = positions.length / 3;
  const points = memory.addressOf(positions);
  const normals = memory.allocate(Float32Array, 3 * count);
  const triangleRadii = memory.allocate(Float32Array, triangles.length / 3);
  const sums = memory.allocate(Uint8Array, SUM_BYTES * count).fill(0);
  kernel.begin();
  yield* throughSlices(triangles, triangleRadii, memory, (...slice) =>
    kernel.addTriangles(...slice, points, sums.byteOffset),
  );
  for (let first = 0; first < count; first += SLICE_LENGTH)
    kernel.writeNormals(first, Math.min(count, first + SLICE_LENGTH), sums.byteOffset, normals.byteOffset);
  memory.freeFrom(sums);
  const [meanRadius, isClosed] = [kernel.meanRadius(), !!kernel.isClosed()];
  return { positions, triangles, normals, triangleRadii, meanRadius, isClosed };
}

/** Each vertex's radius and normal cone hold its triangles. The radius is `UNCOVERED` if all of theirs are, or it has none. */
export function* vertexDiscs(surface: Surface, memory: KernelMemory): Work<Required<Discs>> {
  const kernel = memory.kernel<Kernel>(wasm);
  const { positions, triangles, normals, triangleRadii } = surface;
  const radii = memory.allocate(Float32Array, positions.length / 3).fill(UNCOVERED);
  const cosines = memory.allocate(Float32Array, positions.length / 3).fill(1);
  const vertices = [positions, normals, radii, cosines].map((values) => memory.addressOf(values));
  yield* throughSlices(triangles, triangleRadii, memory, (...slice) =>
    kernel.holdTriangles(...slice, ...vertices, COSINE_SLACK),
  );
  return { normals, radii, cosines };
}

/** Copies the triangles into the kernel's memory a slice at a time, which spares it a copy of them all. */
function throughSlices(
  triangles: Uint32Array,
  radii: Float32Array,
  memory: KernelMemory,
  run: (count: number, trianglesAt: number, radiiAt: number) => void,
): Work<void> {
  const slice = memory.allocate(Uint32Array, 3 * SLICE_LENGTH);
  const runSome = (start: number, end: number): void => {
    slice.set(triangles.subarray(3 * start, 3 * end));
    run(end - start, slice.byteOffset, radii.subarray(start).byteOffset);
  };
  return inSlices('discs', radii.length, runSome, SLICE_LENGTH);
}
