import type { Verdict } from '../../../core/checking/verdict.js';
import type { Ray } from '../../../core/geometry/camera.js';
import type { RgbaImage } from '../../../core/geometry/color/image.js';
import type { Mesh } from '../../../core/geometry/mesh.js';
import { add, dot, scale, subtract, type Vec3 } from '../../../core/geometry/vector.js';
import type { FacePatches } from '../../../core/radiosity/check/face-patches.js';
import { Hemicube, SIDES, unfoldedCell } from '../../../core/radiosity/textbook/hemicube.js';
import { hash32 } from '../../../core/random.js';
import type { Comparer, Inspection } from '../comparer.js';
import { colorAlong, COLORS, coloredMesh, type Color, type Drawing, type ColorKey } from '../drawing.js';
import { areaNormalOf, minBy } from '../picking.js';

export interface RoomComparer extends Omit<Comparer, 'summary'> {
  verdict: Verdict;
  hint: string;
}

const DIFFERENCE_COLORS = [COLORS.ours, COLORS.same, COLORS.yours];
/** A finer hemicube's cells would be lost in the inspector's picture. */
const FINEST_SHOWN = 64;
/** Of a cell that sees no patch. */
const UNSEEN: Color = [0.3, 0.31, 0.34];

/** For an excess of yours over ours, as a share, where `range` is the end of the scale. */
export const differenceColor = (excess: number, range: number): Color =>
  colorAlong(DIFFERENCE_COLORS, 0.5 + excess / range / 2);

export const differenceLegend = (range: number): ColorKey => ({
  kind: 'ramp',
  title: 'Yours over ours (%)',
  colors: DIFFERENCE_COLORS,
  from: -100 * range,
  to: 100 * range,
});

/** Draws and picks a scene whose faces are its patches. */
export class PatchScene {
  readonly patches: FacePatches;

  readonly #firstNumber: number;
  readonly #resolution: number;
  readonly #triangles: { patch: number; corners: Vec3[]; isBorder: boolean[] }[];
  readonly #mesh: Mesh;

  constructor(patches: FacePatches, firstNumber: number, resolution = FINEST_SHOWN) {
    this.patches = patches;
    this.#firstNumber = firstNumber;
    this.#resolution = Math.min(resolution, FINEST_SHOWN);
    this.#triangles = patches.list.flatMap(({ triangles, isEmitter }, patch) => {
      const edgesOf = (corners: Vec3[]): string[] =>
        corners.map((_, at) => corners.toSpliced(at, 1).map(String).sort().join());
      const edges = triangles.flatMap(({ corners }) => edgesOf(corners));
      return triangles.map(({ corners }) => ({
        patch,
        // A lamp may lie in its ceiling.
        corners: isEmitter ? corners.map((corner) => patches.above(patch, corner)) : corners,
        isBorder: edgesOf(corners).map((edge) => edges.indexOf(edge) === edges.lastIndexOf(edge)),
      }));
    });
    const positions = Float64Array.from(this.#triangles.flatMap(({ corners }) => corners.flat()));
    this.#mesh = { positions, triangles: new Uint32Array(positions.length / 3).map((_, at) => at) };
  }

  /** As the checked file numbers it. */
  number(patch: number): number {
    return patch + this.#firstNumber;
  }

  draw(colorOf: (patch: number) => Color, outlined: number[], isLit = false): Drawing {
    const triangles = this.#triangles;
    const surface = coloredMesh(this.#mesh, [0, 0, 0], {
      isLit,
      hidesBacks: true,
      colorOf: (triangle) => colorOf(triangles[triangle].patch),
      hasEdge: (triangle, corner) => triangles[triangle].isBorder[corner],
    });
    const paths = triangles
      .filter(({ patch }) => outlined.includes(patch))
      .flatMap(({ corners, isBorder }) =>
        corners.flatMap((_, at) =>
          isBorder[at] ? { points: corners.toSpliced(at, 1), color: COLORS.marked } : [],
        ),
      );
    return { meshes: [surface], paths };
  }

  /** The nearest patch that faces the ray, since backs are not drawn. */
  pick({ origin, direction }: Ray): number | undefined {
    return minBy(this.#triangles, ({ corners }) => {
      const from = corners.map((corner) => subtract(corner, origin));
      const isInside = from.every(
        (_, at) => dot(areaNormalOf([[0, 0, 0], from[at], from[(at + 1) % 3]]), direction) <= 0,
      );
      const normal = areaNormalOf(corners);
      const distance = dot(from[0], normal) / dot(direction, normal);
      return isInside && distance > 0 ? distance : Infinity;
    })?.patch;
  }

  /** A patch with its unfolded hemicube, each cell of which has the colour of the patch that it sees. */
  inspect(patch: number, colorOf: (seen: number) => Color): Omit<Inspection, 'rows'> {
    const { area, reflectance, emitted } = this.patches.list[patch];
    const listed = (color: Vec3): string => color.map((value) => Number(value.toPrecision(3))).join(' ');
    return {
      title: `Patch ${this.number(patch)}`,
      point: this.patches.placeOf(patch),
      facts: { area, emission: listed(scale(emitted, 1 / Math.PI)), reflectance: listed(reflectance) },
      illustration: {
        image: this.#unfoldedHemicube(patch, colorOf),
        caption: 'Its hemicube, unfolded, in the colours of the difference',
      },
    };
  }

  #unfoldedHemicube(patch: number, colorOf: (seen: number) => Color): RgbaImage {
    const resolution = this.#resolution;
    const [cube, side] = [new Hemicube(resolution), 2 * resolution];
    const [from, { axes }] = [this.patches.above(patch), this.patches.list[patch]];
    const data = new Uint8Array(4 * side ** 2);
    let cell = 0;
    for (const face of SIDES) {
      for (let at = 0; at < cube.rows(face) * resolution; at++) {
        const center = cube.centerOf(face, Math.floor(at / resolution), at % resolution);
        const seen = this.patches.seen(
          from,
          ...axes.map((axis, index) => scale(axis, center[index])).reduce(add),
        );
        // Neighbouring patches of one colour are told apart by their shades.
        const color = seen < 0 ? scale(UNSEEN, 255) : scale(colorOf(seen), 225 + (hash32(seen) % 31));
        const [column, row] = unfoldedCell(resolution, cell++);
        data.set([...color, 255], 4 * (row * side + column));
      }
    }
    return { width: side, height: side, data };
  }
}
