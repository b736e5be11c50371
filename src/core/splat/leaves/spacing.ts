/** Decides which triangles `sampling="auto"` covers with samples, and how closely. */
import type { Mesh } from '../../geometry/mesh.js';
import { areaNormal } from '../../geometry/mesh/normals.js';
import { materialOf } from '../../geometry/color/surface-color.js';
import { inSlices } from '../../slices.js';
import type { Work } from '../../work.js';
import { TriangleSampler } from './triangle-sampler.js';
import type { Surface } from './vertex-discs.js';

/** As a share of the model's diagonal. Edges then look sharp in a figure as wide as a column of text. */
const PLAIN_SPACING = 1 / 400;
/** However fine a texture is, no figure shows more of it than this without zooming far in. */
const FINEST_SPACING = 1 / 4000;
/** About a second of building. A finer texture or a larger surface is sampled more coarsely. */
export const MAX_SAMPLES = 1_000_000;
/**
 * An untextured mesh whose triangles' mean radius, by area, is under this share of its diagonal is taken for an even
 * scan, and keeps one leaf a vertex. A larger share would save samples, and round off more of a coarse model's edges.
 */
const EVEN_RADIUS = 1 / 160;
/** In an even scan, only triangles this many times larger than that are sampled, such as the lid on a hole. */
const EVEN_TOLERANCE = 2.5;
/** A square cell's radius, for a spacing of 1. A smaller triangle is better served by its own corners. */
const CELL_RADIUS = Math.SQRT1_2;
/** The count of samples goes as 1 ÷ spacing², but on slivers more slowly, so the spacing is widened by this much more. */
const SLIVER_MARGIN = 1.02;

export interface SamplePlan {
  /** The triangles that get samples, and the distance between them on each. The vertices stand for the rest. */
  triangles: Uint32Array;
  spacings: Float32Array;
  count: number;
}

/** `size` is the model's diagonal. Undefined if samples would leave nothing of the mesh. */
export function* planSamples(mesh: Mesh, surface: Surface, size: number): Work<SamplePlan | undefined> {
  const { triangleRadii, meanRadius } = surface;
  const isEven = !mesh.cornerUvs && meanRadius <= EVEN_RADIUS * size;
  const plainSpacing = Math.max(PLAIN_SPACING * size, isEven ? meanRadius / CELL_RADIUS : 0);
  const candidates = largerThan(triangleRadii, isEven ? EVEN_TOLERANCE * EVEN_RADIUS * size : 0);
  const wanted = yield* wantedSpacings(mesh, surface, candidates, plainSpacing);
  for (let finest = FINEST_SPACING * size; ;) {
    const { meanSpacing, ...plan } = yield* planAt(finest, surface, candidates, wanted);
    // Triangles without area get no samples, so a mesh of nothing else keeps its vertices.
    if (plan.count === 0 && plan.triangles.length === triangleRadii.length) return undefined;
    if (plan.count <= MAX_SAMPLES) return plan;
    finest = SLIVER_MARGIN * meanSpacing * Math.sqrt(plan.count / MAX_SAMPLES);
  }
}

/** The plan that gives each candidate its wanted spacing, or `finest` if that is wider. */
function* planAt(
  finest: number,
  surface: Surface,
  candidates: Uint32Array,
  wanted: Float32Array,
): Work<SamplePlan & { meanSpacing: number }> {
  const sampler = new TriangleSampler(surface.positions, surface.triangles);
  const triangles = new Uint32Array(candidates.length);
  const spacings = new Float32Array(candidates.length);
  let [chosen, count, spacingSum] = [0, 0, 0];
  yield* inSlices('plan', candidates.length, (start, end) => {
    for (let rank = start; rank < end; rank++) {
      const spacing = Math.max(wanted[rank], finest);
      if (!(surface.triangleRadii[candidates[rank]] > CELL_RADIUS * spacing)) continue;
      triangles[chosen] = candidates[rank];
      spacings[chosen] = spacing;
      // Counted at the spacing as it is stored, in single precision, since the samples are made at that.
      const samples = sampler.count(triangles[chosen], spacings[chosen++]);
      count += samples;
      spacingSum += samples * spacing;
    }
  });
  return { triangles: triangles.subarray(0, chosen), spacings, count, meanSpacing: spacingSum / count };
}

function largerThan(radii: Float32Array, limit: number): Uint32Array {
  const triangles = new Uint32Array(radii.length);
  let count = 0;
  for (let triangle = 0; triangle < radii.length; triangle++)
    if (radii[triangle] > limit) triangles[count++] = triangle;
  return triangles.subarray(0, count);
}

/** For each of some triangles, the `plain` spacing, or that of its texels if they are closer. */
function* wantedSpacings(
  mesh: Mesh,
  { positions }: Surface,
  triangles: Uint32Array,
  plain: number,
): Work<Float32Array> {
  const wanted = new Float32Array(triangles.length).fill(plain);
  const normal = new Float64Array(3);
  yield* inSlices('plan', triangles.length, (start, end) => {
    for (let rank = start; rank < end; rank++) {
      const texels = texelsIn(mesh, triangles[rank]);
      if (!(texels > 0)) continue;
      areaNormal(positions, mesh.triangles, triangles[rank], normal);
      const area = Math.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2) / 2;
      wanted[rank] = Math.min(plain, Math.sqrt(area / texels));
    }
  });
  return wanted;
}

function texelsIn(mesh: Mesh, triangle: number): number {
  const image = materialOf(mesh, triangle)?.texture?.image;
  const uvs = mesh.cornerUvs;
  if (!image || !uvs) return 0;
  const at = 6 * triangle;
  const doubleArea =
    (uvs[at + 2] - uvs[at]) * (uvs[at + 5] - uvs[at + 1]) -
    (uvs[at + 4] - uvs[at]) * (uvs[at + 3] - uvs[at + 1]);
  return (Math.abs(doubleArea) / 2) * image.width * image.height;
}
