// The Polygon File Format (Turk, 1994): a header that declares elements and their properties, then their rows.
import { gather, type Vertices } from '../../../geometry/mesh/attributes.js';
import type { Mesh } from '../../../geometry/mesh.js';
import { triangulateFaces, type Triangulation } from '../../../geometry/mesh/triangulate.js';
import type { OpenedSource } from '../../archive/unpack.js';
import type { VertexColumns } from '../../cloud/fields.js';
import { cutShort, formatError } from '../../file-errors.js';
import type { InputFile } from '../../source.js';
import { colorsOfFaces } from '../face-colors.js';
import type { MeshOptions, ParsedMesh } from '../mesh-file.js';
import { checkVertexCount, skippedFacesWarning } from '../mesh-parts.js';
import { isOneColor, preferDetailedColors } from '../vertex-colors.js';
import { openPlyBody, skipProperty } from './ply-body.js';
import { FaceReader, isFaceElement } from './ply-faces.js';
import { readPlyHeader, type PlyHeader } from './ply-header.js';
import { hasPackedSplats, readPackedSplats } from './ply-packed-splats.js';
import { readPlyTextures } from './ply-textures.js';
import { readVertices } from './ply-vertices.js';

function readElements(
  file: InputFile,
  header: PlyHeader,
  wantsUvs: boolean,
): { points: Vertices; uvs?: Float32Array; faces: FaceReader } {
  const { elements } = header;
  const body = openPlyBody(file, header);
  const vertexElement = elements.find(({ name }) => name === 'vertex');
  if (!vertexElement) throw formatError(file.name, 'the model is empty: it has no vertices.');
  checkVertexCount(file.name, vertexElement.count);
  const excessive = elements.find((element) => !body.couldHold(element));
  if (excessive)
    throw cutShort(
      file.name,
      `it is too short for the ${excessive.count} ${excessive.name} entries it declares`,
    );

  const faceElements = elements.filter(isFaceElement);
  const faces = new FaceReader(body, vertexElement.count);
  if (hasPackedSplats(elements)) return { points: readPackedSplats(file.name, body, elements), faces };
  let vertices!: VertexColumns;
  for (const element of elements) {
    if (element === vertexElement)
      vertices = readVertices(file.name, body, element, { isCloud: faceElements.length === 0, wantsUvs });
    else if (isFaceElement(element)) faces.read(element, { isAlone: faceElements.length === 1, wantsUvs });
    else {
      for (let row = 0; row < element.count; row++) {
        body.startRow(element, row);
        for (const property of element.properties) skipProperty(body, property);
      }
    }
  }
  body.checkNothingLeft();
  return { points: vertices.finish(), uvs: vertices.uvs, faces };
}

function uvsAtCorners(
  uvs: Float32Array | undefined,
  faces: FaceReader,
  { triangles, sourceCorners }: Triangulation,
): Float32Array | undefined {
  if (faces.uvs.length > 0)
    return sourceCorners ? gather(faces.uvs.toArray(), sourceCorners, 2) : faces.uvs.toArray();
  return uvs && triangles.length > 0 ? gather(uvs, triangles, 2) : undefined;
}

export async function readPly(
  opened: OpenedSource,
  { materials = true }: MeshOptions = {},
): Promise<ParsedMesh> {
  const header = readPlyHeader(opened.file);
  const { textureFiles } = header;
  const { points, uvs, faces } = readElements(opened.file, header, materials && textureFiles.length > 0);
  const polygons = faces.finish();
  const triangulation: Triangulation =
    polygons instanceof Uint32Array ? { triangles: polygons } : triangulateFaces(points.positions, polygons);
  const { triangles, triangleFaces } = triangulation;

  const faceColors = faces.colors.toArray();
  // MeshLab writes both kinds of colour, and leaves the unused kind all alike.
  const usesFaceColors = !points.colors || (isOneColor(points.colors) && !isOneColor(faceColors));
  const mesh: Mesh = {
    ...points,
    triangles,
    ...(usesFaceColors &&
      colorsOfFaces(faceColors, triangulation, points.positions.length / 3, faces.leastColorScale)),
  };
  const cornerUvs = uvsAtCorners(uvs, faces, triangulation);
  const textureNumbers = faces.textureNumbers.toArray();
  const textureOf = (triangle: number): number => textureNumbers[triangleFaces?.[triangle] ?? triangle] ?? 0;
  const textured = cornerUvs && (await readPlyTextures(opened, textureFiles, cornerUvs, textureOf));
  return {
    format: 'ply',
    mesh: preferDetailedColors({ ...mesh, ...textured?.surface }),
    triangleFaces,
    warnings: [...skippedFacesWarning(faces.skipped), ...(textured?.warnings ?? [])],
  };
}
