// A scene made fit for casting rays at: one-sided triangles with welded corners, in a room whose diagonal is 1.
import type { Bvh } from '../../geometry/bvh.js';
import { RayCaster } from '../../geometry/bvh/ray-caster.js';
import { binaryTriangleBvh, packTriangleBvh } from '../../geometry/bvh/triangle-bvh.js';
import { vectorAt, type Vec3 } from '../../geometry/vector.js';
import { inSlices, stepsOf } from '../../slices.js';
import type { Work } from '../../work.js';
import { noAreaError, roomCoordinatesOf, type RoomCoordinates } from '../scene/room-coordinates.js';
import { isExteriorFace, type Scene } from '../scene/scene.js';
import { Tints } from '../scene/tints.js';
import { litTriangles } from '../scene/triangles.js';
import { PointSet } from './point-set.js';
import { WELD } from './tolerances.js';

/** A triangle thinner than this has no normal to speak of, and blocks no ray. */
const LEAST_HEIGHT = 2e-7;
/** Room in the point set for the cuts of a small scene. */
const SPARE_POINTS = 1 << 15;
const TRIANGLES_PER_STEP = 1 << 13;

const step = stepsOf('build', { bvh: 5, pack: 2 });

export class Surface implements RoomCoordinates {
  readonly origin: Vec3;
  readonly size: number;
  /** A mesh goes on adding to them. */
  readonly points: PointSet;
  /** Three points for each triangle. */
  triangles!: Uint32Array;
  /** For each triangle: its three vertices of the scene, its face, its unit normal, and its area. */
  vertices!: Uint32Array;
  faces!: Uint32Array;
  normals!: Float32Array;
  areas!: Float64Array;
  /** A face that is lit on both sides has both areas. */
  readonly faceAreas: Float64Array;
  count = 0;
  /** What `locate` found: the weights of the triangle's second and third corners. */
  weightB = 0.5;
  weightC = 0.5;

  readonly #tints: Tints;

  private constructor(
    readonly scene: Scene,
    { origin, size }: RoomCoordinates,
    points: PointSet,
  ) {
    [this.origin, this.size, this.points] = [origin, size, points];
    this.faceAreas = new Float64Array(scene.faces.ends.length);
    this.#tints = new Tints(scene);
  }

  static *of(scene: Scene): Work<Surface> {
    const coordinates = roomCoordinatesOf(scene);
    const surface = new Surface(
      scene,
      coordinates,
      new PointSet(scene.positions.length / 3 + SPARE_POINTS, WELD),
    );
    yield* surface.#addTriangles();
    if (surface.count === 0) throw noAreaError(scene);
    return surface;
  }

  /** The same triangles, for another mesh to add its points to. */
  withOwnPoints(): Surface {
    const points = this.points.copy();
    return Object.assign(new Surface(this.scene, this, points), this, { points });
  }

  /** The binary hierarchy serves searches by box, and the caster has its own, wider one. */
  *buildCaster(): Work<{ bvh: Bvh; caster: RayCaster }> {
    const { points, triangles } = this;
    const bvh = yield* step('bvh', binaryTriangleBvh(points.xyz, triangles));
    return {
      bvh,
      caster: new RayCaster(yield* step('pack', packTriangleBvh(bvh, points.xyz, triangles, 1))),
    };
  }

  cornersOf(triangle: number): Vec3[] {
    return [0, 1, 2].map((corner) => vectorAt(this.points.xyz, this.triangles[3 * triangle + corner]));
  }

  materialOf(triangle: number): number {
    return this.scene.faceMaterials[this.faces[triangle]];
  }

  isExterior(triangle: number): boolean {
    return isExteriorFace(this.scene, this.faces[triangle]);
  }

  longestEdge(triangle: number): number {
    const { points, triangles } = this;
    const a = triangles[3 * triangle];
    const b = triangles[3 * triangle + 1];
    const c = triangles[3 * triangle + 2];
    return Math.sqrt(
      Math.max(points.distanceSquared(a, b), points.distanceSquared(b, c), points.distanceSquared(c, a)),
    );
  }

  /** The height over the longest edge. */
  width(triangle: number): number {
    return (2 * this.areas[triangle]) / this.longestEdge(triangle);
  }

  /** The cosine of the angle between two triangles' normals. */
  alignment(a: number, b: number): number {
    const { normals } = this;
    return (
      normals[3 * a] * normals[3 * b] +
      normals[3 * a + 1] * normals[3 * b + 1] +
      normals[3 * a + 2] * normals[3 * b + 2]
    );
  }

  /** Sets `weightB` and `weightC` for a point of a triangle. */
  locate(triangle: number, x: number, y: number, z: number): void {
    const { xyz } = this.points;
    const a = 3 * this.triangles[3 * triangle];
    const b = 3 * this.triangles[3 * triangle + 1];
    const c = 3 * this.triangles[3 * triangle + 2];
    const { normals } = this;
    const at = 3 * triangle;
    const px = x - xyz[a];
    const py = y - xyz[a + 1];
    const pz = z - xyz[a + 2];
    const perArea = 1 / (2 * this.areas[triangle]);
    const qx = (normals[at + 1] * pz - normals[at + 2] * py) * perArea;
    const qy = (normals[at + 2] * px - normals[at] * pz) * perArea;
    const qz = (normals[at] * py - normals[at + 1] * px) * perArea;
    this.weightB = qx * (xyz[c] - xyz[a]) + qy * (xyz[c + 1] - xyz[a + 1]) + qz * (xyz[c + 2] - xyz[a + 2]);
    this.weightC = qx * (xyz[a] - xyz[b]) + qy * (xyz[a + 1] - xyz[b + 1]) + qz * (xyz[a + 2] - xyz[b + 2]);
  }

  /** Writes what multiplies one of the material's colours at the point that was last located on the triangle. */
  tint(color: 'reflectance' | 'emission', triangle: number, out: Float64Array): void {
    const { vertices, faces } = this;
    const at = 3 * triangle;
    this.#tints[color](
      faces[triangle],
      vertices[at],
      vertices[at + 1],
      vertices[at + 2],
      this.weightB,
      this.weightC,
      out,
    );
  }

  /** False if the triangle's tints are 1 everywhere. */
  isTinted(triangle: number): boolean {
    return this.#tints.varies(this.materialOf(triangle));
  }

  *#addTriangles(): Work<void> {
    const { origin, size, points } = this;
    const { positions } = this.scene;
    const { vertices, faces } = litTriangles(this.scene);
    const pointOfVertex = new Int32Array(positions.length / 3).fill(-1);
    const pointOf = (vertex: number): number => {
      if (pointOfVertex[vertex] >= 0) return pointOfVertex[vertex];
      return (pointOfVertex[vertex] = points.weld(
        (positions[3 * vertex] - origin[0]) / size,
        (positions[3 * vertex + 1] - origin[1]) / size,
        (positions[3 * vertex + 2] - origin[2]) / size,
      ));
    };
    this.triangles = new Uint32Array(vertices.length);
    this.normals = new Float32Array(vertices.length);
    this.areas = new Float64Array(faces.length);
    // Triangles without area are dropped, and the lists close up behind them.
    const addSome = (start: number, end: number): void => {
      for (let given = start; given < end; given++) {
        for (let corner = 0; corner < 3; corner++) {
          vertices[3 * this.count + corner] = vertices[3 * given + corner];
          this.triangles[3 * this.count + corner] = pointOf(vertices[3 * given + corner]);
        }
        faces[this.count] = faces[given];
        this.#measure(this.count);
        if (this.width(this.count) > LEAST_HEIGHT) this.faceAreas[faces[given]] += this.areas[this.count++];
      }
    };
    yield* inSlices('mesh', faces.length, addSome, TRIANGLES_PER_STEP);
    this.triangles = this.triangles.subarray(0, 3 * this.count);
    [this.vertices, this.faces] = [vertices, faces];
  }

  #measure(triangle: number): void {
    const { xyz } = this.points;
    const { normals } = this;
    const at = 3 * triangle;
    const a = 3 * this.triangles[at];
    const b = 3 * this.triangles[at + 1];
    const c = 3 * this.triangles[at + 2];
    const x =
      (xyz[b + 1] - xyz[a + 1]) * (xyz[c + 2] - xyz[a + 2]) -
      (xyz[b + 2] - xyz[a + 2]) * (xyz[c + 1] - xyz[a + 1]);
    const y = (xyz[b + 2] - xyz[a + 2]) * (xyz[c] - xyz[a]) - (xyz[b] - xyz[a]) * (xyz[c + 2] - xyz[a + 2]);
    const z = (xyz[b] - xyz[a]) * (xyz[c + 1] - xyz[a + 1]) - (xyz[b + 1] - xyz[a + 1]) * (xyz[c] - xyz[a]);
    const doubleArea = Math.sqrt(x * x + y * y + z * z);
    normals[at] = x / doubleArea;
    normals[at + 1] = y / doubleArea;
    normals[at + 2] = z / doubleArea;
    this.areas[triangle] = doubleArea / 2;
  }
}
