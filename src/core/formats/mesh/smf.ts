// Garland's Simple Model Format, and the MMF that is an SMF followed by contractions.
import { FigureError } from '../../errors.js';
import type { Mesh } from '../../geometry/mesh.js';
import { triangulatePolygon, type Polygons, type Triangulation } from '../../geometry/mesh/triangulate.js';
import { cross, dot, normalize, subtract, vectorAt, type Vec3 } from '../../geometry/vector.js';
import {
  compose,
  IDENTITY,
  rotation,
  scaling,
  transformPoint,
  translation,
  type Affine,
} from '../../geometry/affine.js';
import { colorsOfFaces } from './face-colors.js';
import { cutShort, quote } from '../file-errors.js';
import type { ParsedMesh } from './mesh-file.js';
import { checkVertexCount, packColors, PolygonList, skippedFacesWarning, unitNormals } from './mesh-parts.js';
import { ContractionReader } from '../mmf/mmf.js';
import { NumberList } from '../number-list.js';
import type { InputFile } from '../source.js';
import { TextScanner } from '../text.js';
import { extensionOf } from '../archive/unpack.js';

interface Scope {
  firstVertex: number;
  correction: number;
  transform: Affine;
}

/** A rectangle must stay a tie after the rounding of a rotation. */
const TIE = 1e-9;

/** QSlim's cut, which fixes the numbers of the two faces, unless that would run outside a concave quad. */
function splitQuad(positions: Float64Array, quad: Uint32Array): number[] {
  const [a, b, c, d] = quad;
  const points = Array.from(quad, (vertex) => vectorAt(positions, vertex));
  const edges = points.map((point, at) => normalize(subtract(points[(at + 1) % 4], point)));
  const cosine = (at: number): number => -dot(edges[(at + 3) % 4], edges[at]);
  const turn = (at: number): Vec3 => cross(edges[(at + 3) % 4], edges[at]);
  const [foldsAlongAC, foldsAlongBD] = [dot(turn(1), turn(3)) < 0, dot(turn(0), turn(2)) < 0];
  const isWiderAtBD = cosine(0) + cosine(2) > cosine(1) + cosine(3) + TIE;
  const alongBD = foldsAlongAC === foldsAlongBD ? isWiderAtBD : foldsAlongAC;
  return alongBD ? [a, b, d, b, c, d] : [a, b, c, a, c, d];
}

class SmfParser {
  readonly #positions = new NumberList(Float64Array);
  readonly #attributes = { n: new NumberList(Float32Array), c: new NumberList(Float32Array) };
  readonly #bindings = new Map<string, string>();
  readonly #polygons: PolygonList;
  readonly #outerScopes: Scope[] = [];
  #scope: Scope = { firstVertex: 0, correction: 0, transform: IDENTITY };
  #isDeformed = false;
  readonly #warnings: string[] = [];
  readonly #scanner: TextScanner;

  constructor(scanner: TextScanner) {
    this.#scanner = scanner;
    this.#polygons = new PolygonList(scanner);
  }

  parse(): ParsedMesh {
    const scanner = this.#scanner;
    const warnings = this.#warnings;
    let command = this.#nextCommand();
    for (; command && command !== 'v%' && command !== 'f-'; command = this.#nextCommand())
      this.#readCommand(command);
    if (!command && this.#outerScopes.length > 0) throw cutShort(scanner.place, 'a "begin" has no "end"');
    const mesh = this.#finishMesh(command !== '');
    if (!command && extensionOf(scanner.name) !== 'mmf') return { format: 'smf', mesh, warnings };

    const contractions = new ContractionReader(scanner, mesh.positions.length / 3, mesh.triangles.length / 3);
    for (; command; command = this.#nextCommand()) {
      if (command === 'v%') contractions.readContraction();
      else if (command === 'f-') contractions.readKilledFace();
      else if (['v', 'f', 't'].includes(command)) {
        const hint = scanner.atEnd() ? ' The file may be truncated.' : '';
        throw scanner.error(
          `${quote(command)} comes after the first contraction, where the mesh must be complete.${hint}`,
        );
      }
    }
    return { format: 'mmf', mesh, warnings, contractions: contractions.finish() };
  }

  #nextCommand(): string {
    return this.#scanner.nextLine() ? this.#scanner.word().toLowerCase() : '';
  }

  #readTriple(): Vec3 {
    return [this.#scanner.number(), this.#scanner.number(), this.#scanner.number()];
  }

  #readCommand(command: string): void {
    const scanner = this.#scanner;
    const positions = this.#positions;
    const scope = this.#scope;
    switch (command) {
      case 'v':
        for (const value of transformPoint(scope.transform, ...this.#readTriple())) positions.push(value);
        return checkVertexCount(scanner.name, positions.length / 3);
      case 'f':
      case 't':
        return this.#readFace();
      case 'n':
      case 'c':
        for (let item = 0; item < 3; item++) this.#attributes[command].push(scanner.numberOrNaN());
        return;
      case 'bind':
        this.#bindings.set(scanner.word().toLowerCase(), scanner.word().toLowerCase());
        return;
      case 'begin':
        this.#outerScopes.push(scope);
        this.#scope = { ...scope, firstVertex: positions.length / 3 };
        return;
      case 'end':
        if (this.#outerScopes.length === 0) throw scanner.error('this "end" has no "begin".');
        this.#scope = this.#outerScopes.pop()!;
        return;
      case 'set':
        if (scanner.word().toLowerCase() === 'vertex_correction') scope.correction = scanner.integer();
        return;
      case 'trans':
      case 'scale':
      case 'rot':
        scope.transform = compose(scope.transform, this.#readTransform(command));
        return;
      case 'v*':
        throw new FigureError(
          'unsupported',
          `${scanner.name} holds vertex splits, as from "qslim -Mpm". Write it with -Mlog or -Mmmf instead.`,
        );
      default:
        if (!/^[vft]([,;\d]|-\d)/.test(command)) return;
        throw scanner.error(
          `cannot read ${quote(command)}. Separate the command and its numbers with spaces.`,
        );
    }
  }

  #readTransform(command: string): Affine {
    if (command === 'trans') return translation(...this.#readTriple());
    this.#isDeformed = true;
    if (command === 'scale') return scaling(...this.#readTriple());
    const word = this.#scanner.word();
    const axis = ['x', 'y', 'z'].indexOf(word.toLowerCase());
    if (axis < 0) throw this.#scanner.error(`"rot" turns about x, y or z, not ${quote(word)}.`);
    return rotation(axis, this.#scanner.number());
  }

  #readFace(): void {
    const scanner = this.#scanner;
    const scope = this.#scope;
    const vertexCount = this.#positions.length / 3;
    while (!';'.includes(scanner.peek())) {
      const id = scanner.integer();
      const vertex = id < 0 ? vertexCount + id : scope.firstVertex + id + scope.correction - 1;
      this.#polygons.addCorner(vertex, id, vertexCount);
    }
    this.#polygons.close();
  }

  #finishMesh(hasContractions: boolean): Mesh {
    const positions = this.#positions.toArray();
    const perVertex = (kind: 'n' | 'c'): Float32Array | undefined =>
      this.#bindings.get(kind) !== 'face' && this.#attributes[kind].length === positions.length
        ? this.#attributes[kind].toArray()
        : undefined;
    // The format does not say how normals turn with the vertices, so they are then computed afresh.
    const normals = this.#isDeformed ? undefined : perVertex('n');
    const colors = perVertex('c');
    this.#warnings.push(...skippedFacesWarning(this.#polygons.skipped));
    const polygons = this.#polygons.finish(positions.length / 3);
    const triangulation = this.#triangulate(positions, polygons, hasContractions);
    const given = this.#attributes.c.toArray();
    const isPerFace = this.#bindings.get('c') === 'face' && given.length === 3 * polygons.ends.length;
    return {
      positions,
      triangles: triangulation.triangles,
      normals: normals && unitNormals(normals),
      colors: colors && packColors(colors),
      ...(isPerFace && colorsOfFaces(given, triangulation, positions.length / 3)),
    };
  }

  #triangulate(
    positions: Float64Array,
    { corners, ends }: Polygons,
    hasContractions: boolean,
  ): Triangulation {
    if (corners.length === 3 * ends.length) return { triangles: corners };
    const triangleFaces = new NumberList(Uint32Array);
    const triangles = new NumberList(Uint32Array);
    let dropped = 0;
    ends.forEach((end, index) => {
      const polygon = corners.subarray(ends[index - 1] ?? 0, end);
      // QSlim gives such a face no number, and its contractions count on that.
      if (polygon.length > 4 && hasContractions) return void dropped++;
      const split = polygon.length === 4 ? splitQuad : triangulatePolygon;
      for (const vertex of split(positions, polygon)) triangles.push(vertex);
      while (3 * triangleFaces.length < triangles.length) triangleFaces.push(index);
    });
    if (dropped > 0)
      this.#warnings.push(`Faces with five or more corners were left out, as in QSlim: ${dropped}.`);
    return { triangles: triangles.toArray(), triangleFaces: triangleFaces.toArray() };
  }
}

export const readSmf = (file: InputFile): ParsedMesh => new SmfParser(new TextScanner(file)).parse();
