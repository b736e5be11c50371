import { gzipSync } from 'fflate';
import { collectPoints, rangesOf } from '../../../src/core/formats/cloud/point-stream.js';
import { streamPly } from '../../../src/core/formats/mesh/ply/ply-stream.js';
import { describe, expect, it } from 'vitest';
import { readMeshOrQs } from '../../../src/core/formats/read-mesh.js';
import { parseObj } from '../../../src/core/formats/mesh/obj/obj-parser.js';
import { sourceOf } from '../../../src/core/formats/source.js';
import { surfaceArea } from '../../../src/core/geometry/mesh/measure.js';
import { faceNormals, fileOf, plyHeader, read, TEXT_SAMPLES, XYZ } from '../../support/mesh-samples.js';

const meshOf = async (name, content) => (await read(name, content)).mesh;
const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\n';

describe('PLY', () => {
  const types = {
    char: 'Int8',
    uint8: 'Uint8',
    short: 'Int16',
    ushort: 'Uint16',
    int32: 'Int32',
    uint: 'Uint32',
    int64: 'BigInt64',
    uint64: 'BigUint64',
    float: 'Float32',
    float64: 'Float64',
  };

  it.each(Object.entries(types))(
    'reads %s for coordinates, lengths and indices in both byte orders',
    async (type, array) => {
      const low = type.startsWith('u') ? 200 : -100;
      const positions = [low, 0, 0, 0, 7, 0, 0, 0, 9];
      const Values = globalThis[`${array}Array`];
      const values = [...positions, 3, 2, 0, 1].map(array.startsWith('Big') ? BigInt : Number);
      for (const order of ['little', 'big']) {
        const properties = XYZ.map((line) => line.replace('float', type));
        const header = plyHeader(
          `binary_${order}_endian`,
          'element vertex 3',
          ...properties,
          'element face 1',
          `property list ${type} ${type} vertex_index`,
        );
        const body = values.map((value) => Buffer.from(Values.of(value).buffer));
        if (order === 'big') for (const bytes of body) bytes.reverse();
        const mesh = await meshOf('a.ply', Buffer.concat([Buffer.from(header), ...body]));
        expect([...mesh.positions, ...mesh.triangles]).toEqual([...positions, 2, 0, 1]);
      }
    },
  );

  it('goes on from binary triangles to polygons, with other properties on both sides', async () => {
    const face = (...ids) => [7, 7, ids.length, ...new Uint8Array(Int32Array.from(ids).buffer), 9];
    const header = plyHeader(
      'binary_little_endian',
      'element vertex 4',
      'property uchar label',
      ...XYZ.map((line) => line.replace('float', 'uchar')),
      'element face 3',
      'property short group',
      'property list uchar int vertex_indices',
      'property uchar flag',
    );
    const vertices = [9, 0, 0, 0, 9, 1, 0, 0, 9, 1, 1, 0, 9, 0, 1, 0];
    const file = (last) =>
      Buffer.from([...Buffer.from(header), ...vertices, ...face(2, 1, 0), ...last, ...face(3, 2, 1)]);
    const mesh = await meshOf('a.ply', file(face(0, 1, 2, 3)));
    expect([...mesh.positions]).toEqual([0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0]);
    expect([...mesh.triangles]).toEqual([2, 1, 0, 0, 1, 2, 0, 2, 3, 3, 2, 1]);
    await expect(meshOf('a.ply', file(face(0, 1, -1)))).rejects.toThrow(
      /byte \d+: vertex index -1 is out of range/,
    );
    await expect(meshOf('a.ply', file([]))).rejects.toThrow(/truncated/);
  });

  it('takes elements and properties in any order, and passes over those it does not know', async () => {
    const header = plyHeader(
      'ascii',
      'comment not the end_header',
      'element face 2',
      'property list uchar float texcoord',
      'property list uchar int vertex_indices',
      'property int flags',
      'element edge 1',
      'property int a',
      'element vertex 3',
      ...XYZ.toReversed(),
      'property float quality',
    );
    const { mesh, warnings } = await read(
      'a.ply',
      `${header}2 .5 .5 3 0 1 2 9\n0 2 0 1 9\n7\n1 2 3 nan\n4 5 6 0\n7 8 0 0\n`,
    );
    expect([...mesh.positions, ...mesh.triangles]).toEqual([3, 2, 1, 6, 5, 4, 0, 8, 7, 0, 1, 2]);
    expect(warnings).toEqual(['Faces with fewer than three corners were left out: 1.']);
  });

  it('keeps the normals and dark byte colours of a point cloud, and marks a normal that is unusable', async () => {
    const extras = [
      ...['nx', 'ny', 'nz'].map((name) => `property float ${name}`),
      ...['red', 'green', 'blue'].map((name) => `property uchar ${name}`),
    ];
    const header = plyHeader('ascii', 'element vertex 2', ...XYZ, ...extras);
    const mesh = await meshOf('a.ply', `${header}0 0 0 0 0 2 1 0 1\n0 0 0 -5 0 0 0 1 0\n`);
    expect([...mesh.normals, ...mesh.colors]).toEqual([0, 0, 1, -1, 0, 0, 1, 0, 1, 0, 1, 0]);
    const { normals } = await meshOf('a.ply', `${header}0 0 0 0 0 2 1 0 1\n0 0 0 nan 0 0 0 1 0\n`);
    expect([...normals]).toEqual([0, 0, 1, 0, 0, 0]);
  });
});

describe('OBJ', () => {
  it('gives polygons whole, with their materials and lines', () => {
    const obj = parseObj(
      fileOf(
        'a.obj',
        `mtllib my room.mtl\n${TRIANGLE}v 1 1 0\nf 1/1 2/1 3/1\nusemtl red wall # left\nf 1 2 \\\n 4 3\n`,
      ),
    );
    expect([...obj.polygons.corners]).toEqual([0, 1, 2, 0, 1, 3, 2]);
    expect([...obj.polygons.ends]).toEqual([3, 7]);
    expect([...obj.polygons.lines]).toEqual([6, 8]);
    expect(obj.materialLibraries).toEqual([{ name: 'my room.mtl', line: 1 }]);
    expect(obj.materialUses).toEqual([{ name: 'red wall', line: 7, firstPolygon: 1 }]);
  });

  it('keeps colours, and does not take a weight for one', async () => {
    expect([...(await meshOf('a.obj', 'v 0 0 0 1\nv 1 0 0 1 0.2 0\n')).colors]).toEqual([
      255, 255, 255, 255, 51, 0,
    ]);
    expect((await meshOf('a.obj', 'v 0 0 0 1\n')).colors).toBeUndefined();
  });

  it('gives each vertex the normal that its corners name, or in a point cloud the one in its place', async () => {
    const normals = 'vn 1 0 0\nvn 0 1 0\nvn 0 0 1\n';
    expect([...(await meshOf('a.obj', `${TRIANGLE}${normals}f 1//3 2/1/-2 3//1\n`)).normals]).toEqual([
      0, 0, 1, 0, 1, 0, 1, 0, 0,
    ]);
    expect([...(await meshOf('a.obj', TRIANGLE + normals)).normals]).toEqual([1, 0, 0, 0, 1, 0, 0, 0, 1]);
  });
});

describe('colours of faces', () => {
  // A red triangle and a blue one share vertices 1 and 2. Vertex 4 is in neither.
  const points = ['0 0 0', '1 0 0', '0 1 0', '1 1 0', '5 5 5'];
  const rows = `${points.join('\n')}\n3 0 1 2 204 0 0\n3 1 3 2 0 0 102\n`;
  const rgb = ['red', 'green', 'blue'].map((name) => `property uchar ${name}`);
  const faces = ['element face 2', 'property list uchar int vertex_indices', ...rgb];
  const header = (encoding) => plyHeader(encoding, 'element vertex 5', ...XYZ, ...faces);
  const binary = Buffer.concat([
    Buffer.from(header('binary_little_endian')),
    Buffer.from(Float32Array.from(points.join(' ').split(' ')).buffer),
    ...[
      [0, 1, 2, 204, 0, 0],
      [1, 3, 2, 0, 0, 102],
    ].map((row) => Buffer.of(3, ...new Uint8Array(Int32Array.from(row.slice(0, 3)).buffer), ...row.slice(3))),
  ]);

  it.each([
    ['text.ply', header('ascii') + rows],
    ['binary.ply', new Uint8Array(binary)],
    ['bytes.off', `OFF\n5 2 0\n${rows}`],
    ['shares.off', `OFF\n5 2 0\n${points.join('\n')}\n3 0 1 2 .8 0 0 1\n3 1 3 2 0 0 0.4 1 # blue\n`],
    ['a.smf', `v ${points.join('\nv ')}\nf 1 2 3\nf 2 4 3\nbind c face\nc .8 0 0\nc 0 0 .4\n`],
  ])('stay at the corners, with their mean at each vertex, in %s', async (name, content) => {
    const { colors, cornerColors, triangles } = await meshOf(name, content);
    expect([...cornerColors]).toEqual([...Array(3).fill([204, 0, 0]), ...Array(3).fill([0, 0, 102])].flat());
    expect([...triangles]).toEqual([0, 1, 2, 1, 3, 2]);
    expect([...colors]).toEqual([204, 0, 0, 102, 0, 51, 102, 0, 51, 0, 0, 102, 255, 255, 255]);
  });

  it('give way to those of vertices, and a place in a colour map is none', async () => {
    const coff = 'COFF\n3 1 0\n0 0 0 9 9 9\n1 0 0 9 9 9\n0 1 0 9 9 9\n3 0 1 2 255 0 0\n';
    expect([...(await meshOf('a.off', coff)).colors]).toEqual(Array(9).fill(9));
    expect((await meshOf('a.off', 'OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2 7\n')).colors).toBeUndefined();
  });
});

it('reads an OFF whose faces run over several lines, but not one with a corner missing', async () => {
  const start = 'OFF\n3 2 0\n0 0 0\n1 0 0\n0 1 0\n';
  expect([...(await meshOf('a.off', `${start}3 0\n1\n2\n3 2 1 0\n`)).triangles]).toEqual([0, 1, 2, 2, 1, 0]);
  await expect(meshOf('a.off', `${start}3 0 1\n3 2 1 0\n`)).rejects.toThrow(/line 7/);
});

it('reads the normals and colours of a CNOFF', async () => {
  const mesh = await meshOf('a.off', 'CNOFF\n1 0 0\n1 2 3 0 3 0 255 128 0 255\n');
  expect([...mesh.positions, ...mesh.normals, ...mesh.colors]).toEqual([1, 2, 3, 0, 1, 0, 255, 128, 0]);
});

describe('SMF', () => {
  it('applies the last transform first, and restores transforms and ids after a scope', async () => {
    const scope = `begin\ntrans 10 0 0\nrot z 90\nscale 2 3 4\nset vertex_correction 1\n${TRIANGLE}f 0 1 2;\nend\n`;
    const mesh = await meshOf('a.smf', `v 5 5 5\n${scope}v 0 0 1\nt 1 2 -1`);
    const expected = [5, 5, 5, 10, 0, 0, 10, 2, 0, 7, 0, 0, 0, 0, 1];
    expect([...mesh.positions]).toEqual(expected.map((value) => expect.closeTo(value, 12)));
    expect([...mesh.triangles]).toEqual([1, 2, 3, 0, 1, 4]);
  });

  it('cuts a quad between its wider corners, and from its first on a tie', async () => {
    const cut = async (points) => [...(await meshOf('a.smf', `${points}f 1 2 3 4\n`)).triangles];
    expect(await cut('v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n')).toEqual([0, 1, 2, 0, 2, 3]);
    expect(await cut('trans 10 0 0\nrot z 90\nv 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\n')).toEqual([
      0, 1, 2, 0, 2, 3,
    ]);
    expect(await cut('v -3 0 0\nv 0 -1 0\nv 3 0 0\nv 0 1 0\n')).toEqual([0, 1, 3, 1, 2, 3]);
  });

  it.each(['1 2 3 4', '2 3 4 1'])('cuts the concave quad %s inside', async (face) => {
    const mesh = await meshOf('a.smf', `v 0 0 0\nv 10 -1 0\nv 1 0 0\nv 10 1 0\nf ${face}\n`);
    expect(surfaceArea(mesh)).toBe(1);
    for (const normal of faceNormals(mesh)) expect(normal[2]).toBeGreaterThan(0);
  });

  it('keeps colours that are bound to vertices, and no others', async () => {
    const colored = (binding) =>
      meshOf('a.smf', `${TRIANGLE}f 1 2 3\nbind c ${binding}\nc 1 0 0\nc 0 1 0\nc 0 0 0.2\n`);
    expect([...(await colored('vertex')).colors]).toEqual([255, 0, 0, 0, 255, 0, 0, 0, 51]);
    expect((await colored('face')).colors).toBeUndefined();
  });

  it('is told from OBJ by a line far into a file without an extension', async () => {
    expect([
      ...(await meshOf('download', `${TRIANGLE}${'# filler\n'.repeat(5000)}t 1 2 3\n`)).triangles,
    ]).toEqual([0, 1, 2]);
  });
});

describe('MMF', () => {
  const lists = (starts, faces) => ({ starts: Uint32Array.from(starts), faces: Uint32Array.from(faces) });

  it('gives the contractions of the log dialect', async () => {
    expect((await read('a.mmf', TEXT_SAMPLES.mmf)).contractions).toEqual({
      count: 2,
      pairs: Uint32Array.of(0, 1, 3, 2),
      offsets: Float64Array.of(0, 1.5, -0, -4.5e-5, 0, 0),
      killed: lists([0, 2, 4], [0, 2, 1, 3]),
      changed: lists([0, 2, 2], [1, 3]),
      lines: Uint32Array.of(11, 12),
    });
  });

  it('gives the contractions of the delta dialect', async () => {
    const { contractions } = await read(
      'a.mmf',
      `${TEXT_SAMPLES.smf}set delta_encoding 1\nv% 1 2 0 0 1\nf- 1\nf- 3\nv% 1 3 0 0 0\n`,
    );
    expect(contractions).toMatchObject({ count: 2, killed: lists([0, 2, 2], [0, 2]), changed: undefined });
  });

  it('keeps the numbering of QSlim, where the same mesh as SMF is welded and keeps its pentagon', async () => {
    const soup = `${TRIANGLE}${TRIANGLE}v 2 1 0\nv 1 2 0\nf 1 2 7 8 3\nf 4 5 6\n`;
    const { mesh, warnings } = await read('a.mmf', `${soup}v% 4 5 0 0 0 1 &\n`);
    expect([mesh.positions.length / 3, ...mesh.triangles]).toEqual([8, 3, 4, 5]);
    expect(warnings[0]).toMatch(/five or more corners/);
    const plain = await meshOf('a.smf', soup);
    expect([plain.positions.length / 3, plain.triangles.length / 3]).toEqual([5, 4]);
  });
});

it('hands a .qs on unread, told by content and unpacked', async () => {
  const answer = (content) => readMeshOrQs(sourceOf(fileOf('a.gz', gzipSync(Buffer.from(content)))));
  expect((await answer(TEXT_SAMPLES.gltf)).mesh.triangles).toHaveLength(12);
  expect(await answer('QSplat11')).toEqual({ format: 'qs', ...fileOf('a', 'QSplat11') });
});

it.each(['\r', '\n', '\r\n'])(
  'streams a text PLY whose slices end on the start of the line break %j',
  async (end) => {
    // A line takes 1,024 bytes, so a slice of any larger power of two ends on the first byte of a break.
    const lines = Array.from({ length: 2100 }, (_, at) =>
      `${at} 0 0`.padEnd(at === 0 ? 1023 : 1024 - end.length),
    );
    const header = plyHeader('ascii', `element vertex ${lines.length}`, ...XYZ).replaceAll('\n', end);
    const stream = await streamPly(rangesOf(fileOf('a.ply', header + lines.join(end) + end)));
    const { positions } = await collectPoints(stream);
    expect([...positions]).toEqual(lines.flatMap((_, at) => [at, 0, 0]));
  },
);
