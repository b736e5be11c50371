// The `face` and `tristrips` elements of a PLY, with the colours and texture coordinates that faces may carry.
import type { Polygons } from '../../../geometry/mesh/triangulate.js';
import { COLOR_NAMES, findFields, leastColorScale } from '../../cloud/fields.js';
import { formatError } from '../../file-errors.js';
import { NumberList } from '../../number-list.js';
import type { NumberType } from '../../numbers.js';
import { indexOutOfRange } from '../mesh-parts.js';
import { readListLength, skipProperty, type PlyBody } from './ply-body.js';
import type { PlyElement, PlyProperty } from './ply-header.js';
import { fieldsOf } from './ply-vertices.js';

export const isFaceElement = ({ name }: PlyElement): boolean => name === 'face' || name === 'tristrips';

/** Lengthens a list to `length`, by repeating some values. */
function padTo(list: NumberList<Float32Array>, length: number, values: number[]): void {
  while (list.length < length) list.push(values[list.length % values.length]);
}

/** Which of a row's properties are read. Plain values are given by their places. */
interface RowLayout {
  indices: PlyProperty;
  isStrips: boolean;
  uvList?: PlyProperty;
  colorAt?: number[];
  textureAt?: number;
}

export class FaceReader {
  skipped = 0;
  leastColorScale: 1 | 255 = 1;
  /** Three for each face, one for each face, and two for each corner. Each is empty if the faces have none. */
  readonly colors = new NumberList(Float32Array);
  readonly textureNumbers = new NumberList(Float32Array);
  readonly uvs = new NumberList(Float32Array);
  readonly #corners = new NumberList(Uint32Array);
  readonly #ends = new NumberList(Uint32Array);
  /** All the faces, where they could be copied at once. */
  #triangles: Uint32Array | undefined;
  readonly #body: PlyBody;
  readonly #vertexCount: number;

  constructor(body: PlyBody, vertexCount: number) {
    this.#body = body;
    this.#vertexCount = vertexCount;
  }

  /** The polygons, or the triangles where they are known to be no others. */
  finish(): Polygons | Uint32Array {
    const faceCount = this.#ends.length;
    if (this.colors.length > 0) padTo(this.colors, 3 * faceCount, [NaN]);
    if (this.uvs.length > 0) padTo(this.uvs, 2 * this.#corners.length, [NaN]);
    return this.#triangles ?? { corners: this.#corners.toArray(), ends: this.#ends.toArray() };
  }

  /** `isAlone` says that the file has no other element of faces. */
  read(element: PlyElement, { isAlone, wantsUvs }: { isAlone: boolean; wantsUvs: boolean }): void {
    const body = this.#body;
    const lists = element.properties.filter(({ lengthType }) => lengthType !== undefined);
    const indices = lists.find(({ name }) => /^vertex_ind/.test(name)) ?? lists[0];
    if (!indices) throw formatError(body.place, `its ${element.name} element has no list of vertex indices.`);
    const isStrips = element.name === 'tristrips';
    const fields = fieldsOf(element);
    const colorAt = findFields(fields, COLOR_NAMES);
    const uvList = wantsUvs && !isStrips ? lists.find(({ name }) => name === 'texcoord') : undefined;
    const textureAt = wantsUvs ? findFields(fields, ['texnumber'])?.[0] : undefined;
    if (colorAt) this.leastColorScale = leastColorScale(fields[colorAt[0]]);
    if (isAlone && !isStrips && !colorAt && textureAt === undefined)
      this.#triangles = body.readTriangles?.(element, indices, this.#vertexCount);
    if (!this.#triangles) this.#readRows(element, { indices, isStrips, uvList, colorAt, textureAt });
  }

  #readRows(element: PlyElement, { indices, isStrips, uvList, colorAt, textureAt }: RowLayout): void {
    const body = this.#body;
    const { count, properties } = element;
    this.#corners.reserve(3 * count);
    this.#ends.reserve(count);
    const [color, texture, uvs] = [[0, 0, 0], [0], [] as number[]];
    for (let row = 0; row < count; row++) {
      body.startRow(element, row);
      const [firstFace, firstCorner] = [this.#ends.length, this.#corners.length];
      for (let place = 0; place < properties.length; place++) {
        const property = properties[place];
        if (property === indices) this.#readIndices(property, isStrips);
        else if (property === uvList) this.#readList(property, uvs);
        else if (place === textureAt) texture[0] = body.readOptional(property.type);
        else if (colorAt?.includes(place)) color[colorAt.indexOf(place)] = body.readOptional(property.type);
        else skipProperty(body, property);
      }
      // A row may have made no face, or many.
      if (colorAt) {
        padTo(this.colors, 3 * firstFace, [NaN]);
        padTo(this.colors, 3 * this.#ends.length, color);
      }
      if (textureAt !== undefined) padTo(this.textureNumbers, this.#ends.length, texture);
      if (uvList && uvs.length === 2 * (this.#corners.length - firstCorner)) {
        padTo(this.uvs, 2 * firstCorner, [NaN]);
        for (const value of uvs) this.uvs.push(value);
      }
    }
  }

  #readList({ type, lengthType }: PlyProperty, out: number[]): void {
    const length = readListLength(this.#body, lengthType!);
    out.length = 0;
    while (out.length < length) out.push(this.#body.readOptional(type));
  }

  #readIndices({ type, lengthType }: PlyProperty, isStrips: boolean): void {
    const size = readListLength(this.#body, lengthType!);
    if (isStrips) return this.#readStrips(type, size);
    for (let corner = 0; corner < size; corner++) this.#corners.push(this.#checked(this.#body.read(type)));
    if (size >= 3) return this.#ends.push(this.#corners.length);
    this.#corners.length -= size;
    this.skipped++;
  }

  #checked(index: number): number {
    if (index >>> 0 === index && index < this.#vertexCount) return index;
    throw indexOutOfRange(this.#body.place, index, this.#vertexCount, 0);
  }

  /** Strips are parted by -1, or stitched with triangles that repeat a vertex. */
  #readStrips(type: NumberType, size: number): void {
    let [a, b, run] = [0, 0, 0];
    for (let item = 0; item < size; item++) {
      const c = this.#body.readWrapped(type);
      if (c === -1 || c === 0xffffffff) {
        run = 0;
        continue;
      }
      this.#checked(c);
      if (++run >= 3 && a !== b && b !== c && a !== c) {
        this.#corners.push(run % 2 ? a : b);
        this.#corners.push(run % 2 ? b : a);
        this.#corners.push(c);
        this.#ends.push(this.#corners.length);
      }
      a = b;
      b = c;
    }
  }
}
