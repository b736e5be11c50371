/** Surface elements (Pfister, Zwicker, van Baar and Gross, "Surfels", SIGGRAPH 2000): the hierarchy's leaves. */
import type { Mesh } from '../geometry/mesh.js';
import type { Vec3 } from '../geometry/vector.js';
import type { Work } from '../work.js';
import { cloudSurfels } from './leaves/cloud-surfels.js';
import { meshSurfels } from './leaves/mesh-surfels.js';
import { traitsOf, type ModelTraits } from './traits/traits.js';

/** `vertices` is the paper's rule: one leaf for each vertex, however far apart they lie. */
export const SAMPLINGS = ['auto', 'vertices'] as const;
export type Sampling = (typeof SAMPLINGS)[number];

/** The shape of each surfel. */
export interface Discs {
  /** Large enough that together the spheres hold the surface. */
  radii: Float32Array;
  normals: Float32Array;
  /** Of the normal cones: the largest angle between the normal and a triangle's. Absent where all discs are flat. */
  cosines?: Float32Array;
}

/** In a cloud, the radii and the normals that the file lacks are estimated during the build. */
export interface Surfels extends Partial<Discs> {
  origin: Vec3;
  /** Packed xyz, relative to `origin`. */
  positions: Float32Array;
  /** Each surfel's vertex in the mesh, or `NO_LINK` for a sample. */
  vertices: Uint32Array;
  colors?: Uint8Array;
  /** From 0 to 255 over the traits' `intensityRange`. */
  intensities?: Uint8Array;
  classes?: Uint8Array;
  /** False when some normals are estimated, so that each might point either way. */
  oriented: boolean;
  /** The surface is closed and faces outwards. */
  solid: boolean;
  /** A cloud's diagonal, given only if its sparse points are to stay small. */
  cloudSize?: number;
}

export function* surfelsOf(
  mesh: Mesh,
  sampling: Sampling = 'vertices',
  traits: ModelTraits = traitsOf(mesh),
): Work<Surfels> {
  return mesh.triangles.length > 0
    ? yield* meshSurfels(mesh, sampling, traits)
    : yield* cloudSurfels(mesh, sampling, traits);
}
