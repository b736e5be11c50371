// The statements of a Wavefront OBJ, with the common extension `v x y z r g b`.
import { FigureError } from '../../../errors.js';
import { formatError, quote } from '../../file-errors.js';
import { NumberList } from '../../number-list.js';
import type { InputFile } from '../../source.js';
import { TextScanner } from '../../text.js';
import {
  checkVertexCount,
  packColorsOrWhite,
  PolygonList,
  skippedFacesWarning,
  type NumberedPolygons,
} from '../mesh-parts.js';

export interface NameOnLine {
  name: string;
  line: number;
}

export interface MaterialUse extends NameOnLine {
  /** The material holds from this polygon until the next use. */
  firstPolygon: number;
}

/** The `vn` or `vt` lines, and which of them each corner of the polygons names. An index past them names none. */
export interface IndexedValues {
  values: Float32Array;
  indices: Uint32Array;
}

export interface ObjFile {
  positions: Float64Array;
  colors?: Uint8Array;
  normals: IndexedValues;
  /** As written: v runs up from the bottom of the picture. */
  uvs: IndexedValues;
  /** Untriangulated, in the order of the `f` lines. */
  polygons: NumberedPolygons;
  /** The `usemtl` lines, in order. */
  materialUses: MaterialUse[];
  /** The `mtllib` lines. Each is whole, since it may be one name with spaces or several names. */
  materialLibraries: NameOnLine[];
  warnings: string[];
}

const NONE = 0xffffffff;

class IndexedList {
  readonly values = new NumberList(Float32Array);
  readonly indices = new NumberList(Uint32Array);

  constructor(readonly size: number) {}

  /** `written` counts from 1, or back from the last value so far. */
  addCorner(written: string | undefined): void {
    const index = Number(written ?? 0);
    this.indices.push(index === 0 ? NONE : index < 0 ? this.values.length / this.size + index : index - 1);
  }

  finish(): IndexedValues {
    return { values: this.values.toArray(), indices: this.indices.toArray() };
  }
}

class ObjParser {
  readonly #scanner: TextScanner;
  readonly #positions = new NumberList(Float64Array);
  readonly #colors = new NumberList(Float32Array);
  readonly #normals = new IndexedList(3);
  readonly #uvs = new IndexedList(2);
  readonly #polygons: PolygonList;
  readonly #materialUses: MaterialUse[] = [];
  readonly #materialLibraries: NameOnLine[] = [];
  #hasSurfaces = false;
  /** The place of a vertex that a cloud could do without, but a mesh cannot. */
  #firstNaN: string | undefined;

  constructor(scanner: TextScanner) {
    this.#scanner = scanner;
    this.#polygons = new PolygonList(scanner);
  }

  parse(): ObjFile {
    const scanner = this.#scanner;
    while (scanner.nextLine()) this.#readStatement(scanner.word().toLowerCase());
    const positions = this.#positions.toArray();
    const polygons = this.#polygons.finish(positions.length / 3);
    if (this.#firstNaN && polygons.ends.length > 0)
      throw formatError(
        this.#firstNaN,
        'this vertex is NaN or infinite. Remove it and export the file again.',
      );
    const warnings = skippedFacesWarning(this.#polygons.skipped);
    if (this.#hasSurfaces && polygons.ends.length === 0) {
      throw new FigureError(
        'unsupported',
        `${scanner.name} has only free-form surfaces. Export it as polygons.`,
      );
    }
    if (this.#hasSurfaces) warnings.push('Free-form surfaces were left out.');
    return {
      positions,
      colors: this.#colors.length > 0 ? this.#vertexColors() : undefined,
      normals: this.#normals.finish(),
      uvs: this.#uvs.finish(),
      polygons,
      materialUses: this.#materialUses,
      materialLibraries: this.#materialLibraries,
      warnings,
    };
  }

  #readStatement(keyword: string): void {
    const scanner = this.#scanner;
    const { line } = scanner;
    switch (keyword) {
      case 'v':
        return this.#readVertex();
      case 'f':
        return this.#readFace();
      case 'vn':
        for (let axis = 0; axis < 3; axis++) this.#normals.values.push(scanner.numberOrNaN());
        return;
      case 'vt':
        for (let axis = 0; axis < 2; axis++)
          this.#uvs.values.push(scanner.hasWord() ? scanner.numberOrNaN() : 0);
        return;
      case 'mtllib':
        return void this.#materialLibraries.push({ name: scanner.restAsName(), line });
      case 'usemtl':
        return void this.#materialUses.push({
          name: scanner.restAsName(),
          line,
          firstPolygon: this.#polygons.ends.length,
        });
      case 'surf':
        return void (this.#hasSurfaces = true);
      default:
        if (!/^[vf][,;\d-]/.test(keyword)) return;
        throw scanner.error(
          `cannot read ${quote(keyword)}. Separate the keyword and its numbers with spaces.`,
        );
    }
  }

  #readVertex(): void {
    const scanner = this.#scanner;
    const positions = this.#positions;
    const colors = this.#colors;
    for (let axis = 0; axis < 3; axis++) {
      const value = scanner.numberOrNaN();
      if (Number.isNaN(value)) this.#firstNaN ??= scanner.place;
      positions.push(value);
    }
    checkVertexCount(scanner.name, positions.length / 3);
    if (!scanner.hasWord()) return;
    // A lone fourth number is a weight, which only curves use.
    const red = scanner.numberOrNaN();
    if (!scanner.hasWord()) return;
    while (colors.length < positions.length - 3) colors.push(NaN);
    colors.push(red);
    colors.push(scanner.numberOrNaN());
    colors.push(scanner.numberOrNaN());
  }

  #readFace(): void {
    const scanner = this.#scanner;
    const polygons = this.#polygons;
    const vertexCount = this.#positions.length / 3;
    for (let word = scanner.word(); word; word = scanner.word()) {
      const corner = /^([+-]?\d+)(?:\/([+-]?\d+)?(?:\/([+-]?\d+)?)?)?(#.*)?$/.exec(word);
      if (!corner) throw scanner.error(`${quote(word)} is not a face corner, such as 7, 7/2, 7//3 or 7/2/3.`);
      const vertex = Number(corner[1]);
      polygons.addCorner(vertex < 0 ? vertexCount + vertex : vertex - 1, vertex, vertexCount);
      this.#uvs.addCorner(corner[2]);
      this.#normals.addCorner(corner[3]);
      if (corner[4]) break;
    }
    polygons.close();
    this.#uvs.indices.length = this.#normals.indices.length = polygons.corners.length;
  }

  /** Vertices without a colour, in a file where others have one, are white. */
  #vertexColors(): Uint8Array {
    while (this.#colors.length < this.#positions.length) this.#colors.push(NaN);
    return packColorsOrWhite(this.#colors.toArray());
  }
}

export const parseObj = (file: InputFile): ObjFile => new ObjParser(new TextScanner(file)).parse();
