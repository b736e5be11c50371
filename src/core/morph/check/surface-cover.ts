import { BoxIndex } from '../../geometry/bvh/box-index.js';
import { triangleCount, type Mesh } from '../../geometry/mesh.js';
import {
  add,
  cross,
  distance,
  dot,
  length,
  normalize,
  scale,
  subtract,
  vectorAt,
  type Vec3,
} from '../../geometry/vector.js';
import { finish } from '../../work.js';

export interface Face {
  corners: Vec3[];
  normal: Vec3;
  area: number;
  inradius: number;
}

/** A point on a surface, with the way that the surface faces there. */
export interface Sample {
  point: Vec3;
  normal: Vec3;
}

/** Off every median, where another triangulation of the same polygon would have its edges. */
const SAMPLE_WEIGHTS = [
  [0.571, 0.263, 0.166],
  [0.181, 0.547, 0.272],
  [0.257, 0.193, 0.55],
];
/** The cosine of the angle within which two faces lie on one another, rather than cross. */
const PARALLEL = 0.99;
/** In tolerances. Rounding can tilt a face with a smaller inradius by a tenth of a radian, most of that angle. */
const THIN = 10;

export function facesOf({ positions, triangles }: Mesh): Face[] {
  return Array.from({ length: triangleCount({ positions, triangles }) }, (_, triangle) => {
    const [a, b, c] = vectorAt(triangles, triangle).map((vertex) => vectorAt(positions, vertex));
    const normal = cross(subtract(b, a), subtract(c, a));
    const perimeter = distance(a, b) + distance(b, c) + distance(c, a);
    return {
      corners: [a, b, c],
      normal: normalize(normal),
      area: length(normal) / 2,
      inradius: length(normal) / perimeter || 0,
    };
  });
}

/** Counts the layers of a mesh at a point. That depends on the surface alone, and not on how it is cut into triangles. */
export class SurfaceCover {
  readonly faces: Face[];
  readonly #index: BoxIndex;
  readonly #tolerance: number;

  constructor(mesh: Mesh, tolerance: number) {
    this.faces = facesOf(mesh);
    this.#index = finish(BoxIndex.of(this.faces.length, (face) => this.faces[face].corners));
    this.#tolerance = tolerance;
  }

  /** None for a thin face, whose normal cannot be trusted. */
  samplesOf(face: number): Sample[] {
    const { corners, normal, inradius } = this.faces[face];
    if (inradius < THIN * this.#tolerance) return [];
    return SAMPLE_WEIGHTS.map((weights) => ({
      point: corners.map((corner, at) => scale(corner, weights[at])).reduce(add),
      normal,
    }));
  }

  /** How many faces that face the sample's way surely cover it, and how many may, given the tolerance. */
  layersAt({ point, normal }: Sample): { least: number; most: number } {
    const tolerance = this.#tolerance;
    let [least, most] = [0, 0];
    for (const face of this.#index.near(point, tolerance).map((index) => this.faces[index])) {
      const { corners, inradius } = face;
      const isParallel = dot(face.normal, normal) > PARALLEL;
      if (!isParallel && inradius > THIN * tolerance) continue;
      if (Math.abs(dot(subtract(point, corners[0]), face.normal)) > tolerance) continue;
      const insets = corners.map((from, at) =>
        dot(subtract(point, from), normalize(cross(face.normal, subtract(corners[(at + 1) % 3], from)))),
      );
      if (Math.min(...insets) >= -tolerance) most++;
      if (Math.min(...insets) > tolerance && isParallel) least++;
    }
    return { least, most };
  }
}
