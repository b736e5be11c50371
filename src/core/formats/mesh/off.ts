// Geomview's Object File Format, with its variants for normals (NOFF), colours (COFF) and textures (STOFF).
import { FigureError } from '../../errors.js';
import type { Mesh } from '../../geometry/mesh.js';
import { triangulateFaces, type Polygons } from '../../geometry/mesh/triangulate.js';
import { colorsOfFaces } from './face-colors.js';
import { cutShort } from '../file-errors.js';
import type { ParsedMesh } from './mesh-file.js';
import {
  checkVertexCount,
  indexOutOfRange,
  packColors,
  skippedFacesWarning,
  unitNormals,
} from './mesh-parts.js';
import { NumberList } from '../number-list.js';
import type { InputFile } from '../source.js';
import { TextScanner } from '../text.js';

const NO_COLOR = [NaN, NaN, NaN];

interface OffHeader {
  hasNormals: boolean;
  hasColors: boolean;
  vertexCount: number;
  faceCount: number;
}

function readHeader(scanner: TextScanner): OffHeader {
  scanner.nextLine();
  // The keyword is optional, and ModelNet glues the first count to it.
  const [keyword = '', prefix = ''] =
    /^([a-z4]*?)OFF/i.exec(scanner.text.slice(scanner.at, scanner.at + 12)) ?? [];
  scanner.at += keyword.length;
  if (!/^(ST)?(C?N?|NC)$/i.test(prefix) || /b/i.test(scanner.peek())) {
    throw new FigureError(
      'unsupported',
      `${scanner.name} is a binary OFF, or not in 3D. Save it as plain OFF.`,
    );
  }
  const [vertexCount, faceCount] = [0, 1].map(() => {
    if (!scanner.hasWord()) scanner.nextLine();
    return scanner.integer();
  });
  if (vertexCount < 0 || faceCount < 0)
    throw scanner.error('the counts of vertices and faces cannot be negative.');
  checkVertexCount(scanner.name, vertexCount);
  // A number takes at least a digit and a space, and a vertex has three.
  if (6 * vertexCount + 2 * faceCount > scanner.text.length) {
    throw cutShort(
      scanner.name,
      `it is too short for the ${vertexCount} vertices and ${faceCount} faces it declares`,
    );
  }
  return { hasNormals: /n/i.test(prefix), hasColors: /c/i.test(prefix), vertexCount, faceCount };
}

function startRow(scanner: TextScanner, row: number, count: number, kind: string): void {
  if (!scanner.nextLine()) throw cutShort(scanner.place, `it ends after ${row} of ${count} ${kind}`);
}

function readVertices(
  scanner: TextScanner,
  { hasNormals, hasColors, vertexCount, faceCount }: OffHeader,
): Omit<Mesh, 'triangles'> {
  const positions = new Float64Array(3 * vertexCount);
  const normals = hasNormals ? new Float32Array(3 * vertexCount) : undefined;
  let colors = hasColors ? new Float32Array(3 * vertexCount) : undefined;
  for (let at = 0; at < positions.length; at += 3) {
    startRow(scanner, at / 3, vertexCount, 'vertices');
    for (let axis = 0; axis < 3; axis++)
      positions[at + axis] = faceCount > 0 ? scanner.number() : scanner.numberOrNaN();
    if (normals) for (let axis = 0; axis < 3; axis++) normals[at + axis] = scanner.numberOrNaN();
    // CGAL writes COFF where only the faces have colours.
    if (at === 0 && !scanner.hasWord()) colors = undefined;
    if (colors) for (let channel = 0; channel < 3; channel++) colors[at + channel] = scanner.number();
  }
  return { positions, normals: normals && unitNormals(normals), colors: colors && packColors(colors) };
}

/** What may follow a face's corners. A lone number is a place in a colour map that the file does not hold. */
function readFaceColor(scanner: TextScanner): number[] | undefined {
  const color: number[] = [];
  while (color.length < 3 && /[\d.]/.test(scanner.peek())) color.push(scanner.numberOrNaN());
  return color.length === 3 ? color : undefined;
}

/** The polygons of three corners or more, and a colour or NaNs for each if they are wanted. */
function readFaces(
  scanner: TextScanner,
  { vertexCount, faceCount }: OffHeader,
  wantsColors: boolean,
): Polygons & { colors: Float32Array } {
  const corners = new NumberList(Uint32Array);
  const ends = new NumberList(Uint32Array);
  const colors = new NumberList(Float32Array);
  for (let face = 0; face < faceCount; face++) {
    startRow(scanner, face, faceCount, 'faces');
    const size = scanner.integer();
    if (size < 1) throw scanner.error(`a face cannot have ${size} corners. Check the counts in the header.`);
    for (let corner = 0; corner < size; corner++) {
      // The format lets a face's corners run over several lines.
      if (!scanner.hasWord()) startRow(scanner, face, faceCount, 'faces');
      const index = scanner.integer();
      if (index < 0 || index >= vertexCount) throw indexOutOfRange(scanner.place, index, vertexCount, 0);
      if (size >= 3) corners.push(index);
    }
    if (size < 3) continue;
    ends.push(corners.length);
    const color = wantsColors && scanner.hasWord() && readFaceColor(scanner);
    for (const value of color || NO_COLOR) colors.push(value);
  }
  return { corners: corners.toArray(), ends: ends.toArray(), colors: colors.toArray() };
}

export function readOff(file: InputFile): ParsedMesh {
  const scanner = new TextScanner(file);
  const header = readHeader(scanner);
  const vertices = readVertices(scanner, header);
  const faces = readFaces(scanner, header, !vertices.colors);
  // Some writers list the edges last, as pairs. Anything longer is a face or a vertex that was not counted.
  if (scanner.nextLine() && /^([\d.e+-]+\s+){2}[\d.+-]/i.test(scanner.rest())) {
    throw scanner.error(
      'there is more data than the header declares. Correct its counts of vertices and faces.',
    );
  }
  const triangulation = triangulateFaces(vertices.positions, faces);
  const { triangles, triangleFaces } = triangulation;
  return {
    format: 'off',
    mesh: { ...vertices, ...colorsOfFaces(faces.colors, triangulation, header.vertexCount), triangles },
    triangleFaces,
    warnings: skippedFacesWarning(header.faceCount - faces.ends.length),
  };
}
