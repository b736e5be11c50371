import { FigureError } from '../../errors.js';
import { boxCenter } from '../../geometry/bounds.js';
import { vertexCount, type Mesh } from '../../geometry/mesh.js';
import { NO_LINK } from '../../geometry/sphere-tree.js';
import { hasColor } from '../../geometry/color/surface-color.js';
import { UNCOVERED } from '../../kernels/vertex-discs-layout.js';
import { inSlices, stepsOf } from '../../slices.js';
import type { Work } from '../../work.js';
import { KernelMemory } from '../build/kernel-memory.js';
import type { Sampling, Surfels } from '../surfels.js';
import { diagonalOf } from '../traits/bulk.js';
import type { ModelTraits } from '../traits/traits.js';
import { indicesBelow } from './indices.js';
import { isSolid } from './solid.js';
import { planSamples, type SamplePlan } from './spacing.js';
import { addSamples, writeColor, type MeshSurfels } from './surface-samples.js';
import { firstSurfels, joinStretches } from './surfel-arrays.js';
import { measureSurface, surfaceBytes, vertexDiscs } from './vertex-discs.js';
import { relativeTo, scannerBytes } from './vertex-values.js';

const step = stepsOf('normals', { center: 1, measure: 3, solid: 3, colors: 1, plan: 1, discs: 2, sample: 5 });

/** A surfel at each vertex of a triangle, and with `auto`, samples in place of the triangles that need them. */
export const meshSurfels = (mesh: Mesh, sampling: Sampling, traits: ModelTraits): Work<Surfels> =>
  KernelMemory.lend(surfaceBytes(mesh), (memory) => coverMesh(mesh, sampling, traits, memory));

function* coverMesh(
  mesh: Mesh,
  sampling: Sampling,
  traits: ModelTraits,
  memory: KernelMemory,
): Work<Surfels> {
  const origin = boxCenter(traits.bulk);
  const positions = memory.allocate(Float32Array, mesh.positions.length);
  yield* step('center', relativeTo(origin, mesh.positions, positions));
  const surface = yield* step('measure', measureSurface(positions, mesh.triangles, memory));
  const solid = yield* step('solid', isSolid(surface));
  const { colors, isCutAway } = yield* step('colors', vertexColors(mesh));
  const plan =
    sampling === 'auto'
      ? yield* step('plan', planSamples(mesh, surface, diagonalOf(traits.bulk)))
      : undefined;
  // Where samples cover a triangle, its corners need not.
  for (const triangle of plan?.triangles ?? []) surface.triangleRadii[triangle] = UNCOVERED;
  const atVertices: MeshSurfels = {
    ...(yield* step('discs', vertexDiscs(surface, memory))),
    ...scannerBytes(mesh, traits),
    ...{ origin, positions, vertices: indicesBelow(vertexCount(mesh)), colors, oriented: true, solid },
  };
  if (!plan) return joinStretches(atVertices, coveringVertices(atVertices.radii));
  return yield* step('sample', withSamples(mesh, atVertices, plan, isCutAway));
}

/** The vertices that still have something to cover, followed by the planned samples. */
function* withSamples(
  mesh: Mesh,
  atVertices: MeshSurfels,
  plan: SamplePlan,
  isCutAway?: Uint8Array,
): Work<Surfels> {
  const surfels = joinStretches(atVertices, coveringVertices(atVertices.radii, isCutAway), plan.count);
  const room = surfels.vertices.length;
  const firstSample = room - plan.count;
  surfels.vertices.fill(NO_LINK, firstSample);
  const end = yield* addSamples(mesh, atVertices, plan, surfels, firstSample);
  if (end === 0)
    throw new FigureError('geometry', 'The model has nothing to splat: all of it is transparent.');
  // Samples are missing where a texture cuts holes, and the inside shows through those.
  return { ...firstSurfels(surfels, end), solid: surfels.solid && end === room };
}

/** The stretches of vertices that have some triangle to cover, and can be seen. In a scan they are few and long. */
function coveringVertices(radii: Float32Array, isCutAway?: Uint8Array): [number, number][] {
  const stretches: [number, number][] = [];
  for (let vertex = 0; vertex < radii.length; vertex++) {
    const start = vertex;
    while (vertex < radii.length && radii[vertex] !== UNCOVERED && !isCutAway?.[vertex]) vertex++;
    if (vertex > start) stretches.push([start, vertex]);
  }
  return stretches;
}

/**
 * A vertex on a border between materials, or on a seam of a texture, takes the colour of one side.
 * It is cut away if its texture is clear there.
 */
function* vertexColors(mesh: Mesh): Work<{ colors?: Uint8Array; isCutAway?: Uint8Array }> {
  if (!mesh.materials || !hasColor(mesh)) return { colors: mesh.colors };
  const { triangles } = mesh;
  const colors = new Uint8Array(mesh.positions.length);
  const isCutAway = new Uint8Array(vertexCount(mesh));
  const isDone = new Uint8Array(vertexCount(mesh));
  yield* inSlices('colors', triangles.length, (start, end) => {
    for (let corner = start; corner < end; corner++) {
      const vertex = triangles[corner];
      if (isDone[vertex]) continue;
      isDone[vertex] = 1;
      const [b1, b2] = [+(corner % 3 === 1), +(corner % 3 === 2)];
      isCutAway[vertex] = +!writeColor(mesh, Math.floor(corner / 3), b1, b2, colors, vertex);
    }
  });
  return { colors, isCutAway };
}
