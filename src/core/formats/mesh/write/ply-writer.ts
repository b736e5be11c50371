import { bakeColors } from '../../../geometry/color/bake.js';
import { triangleCount, vertexCount, type Mesh } from '../../../geometry/mesh.js';

const properties = (type: string, names: string): string[] =>
  names.split(' ').map((name) => `property ${type} ${name}`);

const RGB = properties('uchar', 'red green blue');

const isFlatColored = (cornerColors: Uint8Array): boolean =>
  cornerColors.every((byte, at) => byte === cornerColors[at - (at % 9) + (at % 3)]);

/**
 * Binary PLY, in single precision unless that would move a vertex. It has no materials, so the surface's colour
 * goes to the faces if each has only one and the vertices could not hold the borders, and else to the vertices.
 */
export function writePly(mesh: Mesh): Uint8Array<ArrayBuffer> {
  const { positions, triangles } = mesh;
  const baked = bakeColors(mesh);
  const faceColors = baked.cornerColors && isFlatColored(baked.cornerColors) ? baked.cornerColors : undefined;
  const colors = faceColors ? undefined : baked.colors;
  // The mean of the normals on a crease would round it off.
  const normals = mesh.cornerNormals ? undefined : mesh.normals;
  const isSingle = positions.every((value) => Math.fround(value) === value);
  const lines = [
    'ply',
    'format binary_little_endian 1.0',
    `element vertex ${vertexCount(mesh)}`,
    ...properties(isSingle ? 'float' : 'double', 'x y z'),
    ...(normals ? properties('float', 'nx ny nz') : []),
    ...(colors ? RGB : []),
    `element face ${triangleCount(mesh)}`,
    'property list uchar uint vertex_indices',
    ...(faceColors ? RGB : []),
    'end_header\n',
  ];
  const header = new TextEncoder().encode(lines.join('\n'));
  const vertexBytes = (isSingle ? 12 : 24) + (normals ? 12 : 0) + (colors ? 3 : 0);
  const faceBytes = 13 + (faceColors ? 3 : 0);
  const bytes = new Uint8Array(
    header.length + vertexBytes * vertexCount(mesh) + faceBytes * triangleCount(mesh),
  );
  bytes.set(header);
  const view = new DataView(bytes.buffer);
  let at = header.length;
  function putThree(
    type: 'Float32' | 'Float64' | 'Uint32' | 'Uint8',
    size: number,
    values: ArrayLike<number>,
    from: number,
  ): void {
    for (let part = 0; part < 3; part++, at += size) view[`set${type}`](at, values[from + part], true);
  }
  for (let from = 0; from < positions.length; from += 3) {
    putThree(isSingle ? 'Float32' : 'Float64', isSingle ? 4 : 8, positions, from);
    if (normals) putThree('Float32', 4, normals, from);
    if (colors) putThree('Uint8', 1, colors, from);
  }
  for (let from = 0; from < triangles.length; from += 3) {
    bytes[at++] = 3;
    putThree('Uint32', 4, triangles, from);
    if (faceColors) putThree('Uint8', 1, faceColors, 3 * from);
  }
  return bytes;
}
