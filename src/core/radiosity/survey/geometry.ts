// A scene as the survey sees it: triangles with y up, scaled to a diagonal of 1 about the origin.
import { emptyBox, growBox, type Box } from '../../geometry/bounds.js';
import type { UpAxis } from '../../geometry/camera/framing.js';
import { RayCaster } from '../../geometry/bvh/ray-caster.js';
import { buildTriangleBvh } from '../../geometry/bvh/triangle-bvh.js';
import { add, addScaled, dot, scale, subtract, vectorAt, type Vec3 } from '../../geometry/vector.js';
import type { Work } from '../../work.js';
import { coordinatesOfBox } from '../scene/room-coordinates.js';
import { cornersOf, sceneBox, Side, type Scene } from '../scene/scene.js';
import { Tints } from '../scene/tints.js';
import { isGlassFace, trianglesOfSides, type SceneTriangles } from '../scene/triangles.js';
import { fromYUp, toYUp } from '../scene/up-axis.js';
import type { Plane } from './findings.js';

/** Rays start this far from a surface, which is clear of the caster's rounding. */
export const RAY_OFFSET = 4e-5;

export interface Hit {
  triangle: number;
  distance: number;
  isBack: boolean;
}

export class SurveyGeometry {
  readonly scene: Scene;
  readonly up: UpAxis;
  /** The scene's diagonal, in its own unit. */
  readonly size: number;
  readonly positions: Float64Array;
  /** The fronts of all faces but glass, with the area and the packed unit normal of each. */
  readonly triangles: SceneTriangles;
  readonly areas: Float64Array;
  readonly normals: Float32Array;

  readonly #center: Vec3;
  readonly #tints: Tints;
  #opaque!: RayCaster;
  #glass: RayCaster | undefined;

  constructor(scene: Scene, up: UpAxis) {
    this.scene = scene;
    this.up = up;
    ({ origin: this.#center, size: this.size } = coordinatesOfBox(scene, sceneBox(scene)));
    this.#tints = new Tints(scene);
    this.positions = new Float64Array(scene.positions.length);
    for (let vertex = 0; 3 * vertex < this.positions.length; vertex++)
      this.positions.set(this.fromScene(vectorAt(scene.positions, vertex)), 3 * vertex);
    this.triangles = trianglesOfSides(scene, (face) => (isGlassFace(scene, face) ? 0 : Side.FRONT));
    this.areas = new Float64Array(this.triangles.faces.length);
    this.normals = new Float32Array(this.triangles.vertices.length);
    for (let triangle = 0; triangle < this.areas.length; triangle++) this.#measure(triangle);
  }

  /** Must be run before any ray is cast. */
  *buildCasters(): Work<void> {
    const { scene, positions } = this;
    const glass = trianglesOfSides(scene, (face) => (isGlassFace(scene, face) ? Side.FRONT : 0));
    if (glass.faces.length > 0)
      this.#glass = new RayCaster(yield* buildTriangleBvh(positions, glass.vertices));
    this.#opaque = new RayCaster(yield* buildTriangleBvh(positions, this.triangles.vertices));
  }

  fromScene(point: Vec3): Vec3 {
    return toYUp(scale(subtract(point, this.#center), 1 / this.size), this.up);
  }

  toScene(point: Vec3): Vec3 {
    return addScaled(this.#center, fromYUp(point, this.up), this.size);
  }

  boxToScene({ min, max }: Box): Box {
    const box = emptyBox();
    for (const corner of [min, max]) growBox(box, this.toScene(corner));
    return box;
  }

  planeToScene({ normal: own, offset }: Plane): Plane {
    const normal = fromYUp(own, this.up);
    return { normal, offset: dot(normal, this.#center) + offset * this.size };
  }

  /** The first opaque triangle along a ray. */
  cast(from: Vec3, direction: Vec3, far?: number): Hit | undefined {
    const caster = this.#opaque;
    const triangle = caster.nearest(from[0], from[1], from[2], direction[0], direction[1], direction[2], far);
    return triangle < 0 ? undefined : { triangle, distance: caster.distance, isBack: caster.isBack };
  }

  meetsGlass(from: Vec3, direction: Vec3): boolean {
    return this.#glass?.isBlocked(...from, ...direction) ?? false;
  }

  sees(from: Vec3, to: Vec3): boolean {
    return !this.#opaque.isBlocked(...from, ...subtract(to, from), 1);
  }

  normalOf(triangle: number): Vec3 {
    return vectorAt(this.normals, triangle);
  }

  materialOf(triangle: number): number {
    return this.scene.faceMaterials[this.triangles.faces[triangle]];
  }

  /** The mean of the corners of the face that a triangle is part of. */
  middleOfFace(triangle: number): Vec3 {
    const corners = Array.from(cornersOf(this.scene.faces, this.triangles.faces[triangle]));
    return scale(corners.map((vertex) => vectorAt(this.positions, vertex)).reduce(add), 1 / corners.length);
  }

  randomPoint(triangle: number, random: () => number): Vec3 {
    const [weightB, weightC] = randomWeights(random);
    const corner = (at: number): Vec3 => vectorAt(this.positions, this.triangles.vertices[3 * triangle + at]);
    const a = corner(0);
    return addScaled(addScaled(a, subtract(corner(1), a), weightB), subtract(corner(2), a), weightC);
  }

  /** What textures and vertex colours make of one of the material's colours, somewhere on a triangle. */
  randomTint(color: 'reflectance' | 'emission', triangle: number, random: () => number): Vec3 {
    const { faces, vertices } = this.triangles;
    const tint: Vec3 = [1, 1, 1];
    const [weightB, weightC] = randomWeights(random);
    const at = 3 * triangle;
    this.#tints[color](
      faces[triangle],
      vertices[at],
      vertices[at + 1],
      vertices[at + 2],
      weightB,
      weightC,
      tint,
    );
    return tint;
  }

  #measure(triangle: number): void {
    const { positions: p, normals } = this;
    const a = 3 * this.triangles.vertices[3 * triangle];
    const b = 3 * this.triangles.vertices[3 * triangle + 1];
    const c = 3 * this.triangles.vertices[3 * triangle + 2];
    const crossed = (u: number, v: number): number =>
      (p[b + u] - p[a + u]) * (p[c + v] - p[a + v]) - (p[b + v] - p[a + v]) * (p[c + u] - p[a + u]);
    const [x, y, z] = [crossed(1, 2), crossed(2, 0), crossed(0, 1)];
    const doubleArea = Math.sqrt(x * x + y * y + z * z);
    if (doubleArea === 0) return;
    this.areas[triangle] = doubleArea / 2;
    normals[3 * triangle] = x / doubleArea;
    normals[3 * triangle + 1] = y / doubleArea;
    normals[3 * triangle + 2] = z / doubleArea;
  }
}

function randomWeights(random: () => number): [number, number] {
  const [b, c] = [random(), random()];
  return b + c > 1 ? [1 - b, 1 - c] : [b, c];
}

/** Uniform over the sphere. */
export function randomDirection(random: () => number): Vec3 {
  const height = 2 * random() - 1;
  const angle = 2 * Math.PI * random();
  const level = Math.sqrt(1 - height ** 2);
  return [level * Math.cos(angle), height, level * Math.sin(angle)];
}

/** About `count` triangles, each as often as its share of the weights says, in order. */
export function pickByWeight(weights: Float64Array, count: number): number[] {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const picked: number[] = [];
  for (let triangle = 0, owed = 0.5; triangle < weights.length; triangle++)
    for (owed += (count * weights[triangle]) / total; owed >= 1; owed--) picked.push(triangle);
  return picked;
}
