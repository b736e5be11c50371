/** A scene as a student's program sees it: each face is one patch, and its front is the side that counts. */
import { FigureError } from '../../errors.js';
import { boxCenter, sphereAround } from '../../geometry/bounds.js';
import { RayCaster } from '../../geometry/bvh/ray-caster.js';
import { buildTriangleBvh } from '../../geometry/bvh/triangle-bvh.js';
import {
  add,
  addScaled,
  cross,
  dot,
  length,
  normalize,
  perpendicular,
  scale,
  subtract,
  vectorAt,
  type Vec3,
} from '../../geometry/vector.js';
import { finish } from '../../work.js';
import { cornersOf, emits, sceneBox, Side, type Rgb, type Scene } from '../scene/scene.js';
import { trianglesOfSides } from '../scene/triangles.js';
import { BACK, NOTHING } from '../textbook/hemicube.js';

export interface FacePatch {
  /** The mean of the corners, relative to the scene's centre like all the points here. */
  center: Vec3;
  normal: Vec3;
  /** Of its hemicube. u follows the first edge. */
  axes: [u: Vec3, v: Vec3, normal: Vec3];
  area: number;
  triangles: { corners: Vec3[]; area: number }[];
  reflectance: Rgb;
  /** As radiosity. */
  emitted: Rgb;
  isEmitter: boolean;
}

/** A full matrix of form factors grows with the square of this. */
const MAX_PATCHES = 3000;
/** Of the scene's radius. A lamp that lies in its ceiling is brought forward by this much, and rays start above it. */
const RAY_OFFSET = 2e-5;

/** The point of a patch for two numbers from 0 to 1, evenly by area. */
export function pointOn({ triangles, area }: FacePatch, first: number, second: number): Vec3 {
  let rest = first * area;
  let at = 0;
  while (at < triangles.length - 1 && rest > triangles[at].area) rest -= triangles[at++].area;
  const { corners } = triangles[at];
  const root = Math.sqrt(Math.min(1, rest / triangles[at].area));
  const mix = (axis: number): number => {
    const a = corners[0][axis];
    return a + root * ((1 - second) * (corners[1][axis] - a) + second * (corners[2][axis] - a));
  };
  return [mix(0), mix(1), mix(2)];
}

export class FacePatches {
  readonly list: FacePatch[];
  readonly origin: Vec3;

  readonly #caster: RayCaster;
  readonly #faces: Uint32Array;
  readonly #offset: number;

  constructor(readonly scene: Scene) {
    if (scene.faces.ends.length > MAX_PATCHES) {
      throw new FigureError(
        'limit',
        `${scene.name} has more than ${MAX_PATCHES} faces, the limit for a check. Use a coarser scene.`,
      );
    }
    const { vertices, faces } = trianglesOfSides(scene, () => Side.FRONT);
    this.origin = boxCenter(sceneBox(scene));
    this.#offset = RAY_OFFSET * sphereAround(sceneBox(scene)).radius;
    this.#faces = faces;
    const point = (vertex: number): Vec3 => subtract(vectorAt(scene.positions, vertex), this.origin);
    const triangles = Array.from(faces, (_, triangle) => vectorAt(vertices, triangle).map(point));
    this.list = Array.from(scene.faces.ends, (_, face) =>
      patchOf(
        scene,
        face,
        Array.from(cornersOf(scene.faces, face), point),
        triangles.filter((_, at) => faces[at] === face),
      ),
    );
    const positions = triangles.flatMap((corners, triangle) => {
      const { normal, isEmitter } = this.list[faces[triangle]];
      return corners.flatMap((corner) => addScaled(corner, normal, isEmitter ? this.#offset : 0));
    });
    this.#caster = new RayCaster(finish(buildTriangleBvh(positions, Uint32Array.from(vertices.keys()))));
  }

  /** In the file's coordinates. */
  placeOf(patch: number): Vec3 {
    return add(this.list[patch].center, this.origin);
  }

  /** A point of a patch, lifted clear of it. */
  above(patch: number, point = this.list[patch].center): Vec3 {
    return addScaled(point, this.list[patch].normal, 2 * this.#offset);
  }

  /** The patch whose front a ray meets first, or `NOTHING` or `BACK`. */
  seen(from: Vec3, x: number, y: number, z: number): number {
    const triangle = this.#caster.nearest(from[0], from[1], from[2], x, y, z);
    return triangle < 0 ? NOTHING : this.#caster.isBack ? BACK : this.#faces[triangle];
  }

  /** cos θ · cos θ′ ÷ π r² between points of two patches, whatever stands between them. 0 unless they face each other. */
  kernel(sender: number, from: Vec3, receiver: number, to: Vec3): number {
    const path = subtract(to, from);
    const [leaving, arriving] = [dot(path, this.list[sender].normal), -dot(path, this.list[receiver].normal)];
    return Math.min(leaving, arriving) > this.#offset
      ? (leaving * arriving) / (Math.PI * dot(path, path) ** 2)
      : 0;
  }

  isBlocked(sender: number, from: Vec3, receiver: number, to: Vec3): boolean {
    const start = this.above(sender, from);
    return this.#caster.isBlocked(...start, ...subtract(this.above(receiver, to), start), 1);
  }
}

function patchOf(scene: Scene, face: number, corners: Vec3[], triangles: Vec3[][]): FacePatch {
  const normals = triangles.map(([a, b, c]) => cross(subtract(b, a), subtract(c, a)));
  const normal = normalize(normals.reduce(add, [0, 0, 0]));
  const across = cross(normal, subtract(corners[1], corners[0]));
  const v = length(across) > 0 ? normalize(across) : perpendicular(normal);
  const material = scene.materials[scene.faceMaterials[face]];
  return {
    center: scale(corners.reduce(add), 1 / corners.length),
    normal,
    axes: [cross(v, normal), v, normal],
    area: normals.reduce((sum, other) => sum + length(other) / 2, 0),
    triangles: triangles.map((own, at) => ({ corners: own, area: length(normals[at]) / 2 })),
    reflectance: material.reflectance,
    emitted: scale(material.emission, Math.PI),
    isEmitter: emits(material),
  };
}
