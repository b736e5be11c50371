import { encode } from 'fast-png';
import { describe, expect, it, onTestFinished } from 'vitest';
import { FigureError } from '../../../src/core/errors.js';
import { readMesh } from '../../../src/core/formats/read-mesh.js';
import { hasColor, surfaceColor } from '../../../src/core/geometry/color/surface-color.js';
import { LIMITS } from '../../../src/core/limits.js';
import { toSrgbByte } from '../../../src/core/srgb.js';
import { fileOf, glbOf, gltfOf, plyHeader, read, XYZ } from '../../support/mesh-samples.js';

const [RED, GREEN, BLUE, WHITE] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [255, 255, 255],
];
const pngOf = (width, ...pixels) =>
  encode({ width, height: pixels.length / width, channels: 3, data: Uint8Array.from(pixels.flat()) });
/** Red and green above, blue and white below. */
const PICTURE = pngOf(2, RED, GREEN, BLUE, WHITE);

/** The bytes that a triangle shows at each of its corners. */
const cornersOf = (mesh, triangle = 0) =>
  [
    [0, 0],
    [1, 0],
    [0, 1],
  ].map(([b1, b2]) => {
    const out = new Float64Array(4);
    surfaceColor(mesh, triangle, b1, b2, out);
    return [...out.subarray(0, 3)].map(toSrgbByte);
  });

/** A source that finds `beside` as companions, and records what it is asked for and told to discard. */
function recording(name, content, beside) {
  const [asked, discarded] = [[], []];
  async function findCompanion(path) {
    asked.push(path);
    if (beside[path] instanceof Error) throw beside[path];
    return beside[path] && fileOf(path, beside[path]);
  }
  return {
    files: [fileOf(name, content)],
    findCompanion,
    discardCompanion: (path) => discarded.push(path),
    asked,
    discarded,
  };
}

describe('OBJ', () => {
  const VERTICES =
    'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nvt 0.25 0.25\nvt 0.75 0.25\nvt 0.25 0.75\nvt 0.75 0.75\n';
  const OBJ = `mtllib a.mtl\n${VERTICES}usemtl m\nf 1/1 2/2 3/3\n`;
  const open = (mtl, obj = OBJ, picture = 'a.png') =>
    read('a.obj', obj, fileOf('a.mtl', mtl), fileOf(picture, PICTURE));
  const materialOf = async (lines) => (await open(`newmtl m\n${lines}\n`)).mesh.materials[0];

  it.each([
    ['Kd 0 0 0\nmap_Kd a.png', 'a.png', [BLUE, WHITE, RED]],
    ['map_Kd -bm 0.5 -blendu on -1 b.png # diffuse', '-1 b.png', [BLUE, WHITE, RED]],
    ['MAP_KD "C:\\My maps\\Wood #2.PNG"', 'wood #2.png', [BLUE, WHITE, RED]],
    ['map_Kd -o 0.5 0 0 a.png', 'a.png', [WHITE, BLUE, GREEN]],
    ['map_Kd -s 3 1 -clamp on a.png', 'a.png', [WHITE, WHITE, GREEN]],
  ])('maps a picture by %j', async (lines, picture, expected) => {
    const { mesh, warnings } = await open(`newmtl m\n${lines}\n`, OBJ, picture);
    expect([cornersOf(mesh), warnings]).toEqual([expected, []]);
  });

  it('keeps texture coordinates with their corners through a concave polygon', async () => {
    const obj = `mtllib a.mtl\n${VERTICES.replace('v 1 0 0', 'v 0.4 0.6 0')}f 1/-4 2/-3 4/-1 3/-2\n`;
    const { mesh, triangleFaces } = await open('newmtl only\nmap_Kd a.png\n', obj);
    const byVertex = [BLUE, WHITE, RED, GREEN];
    expect([...cornersOf(mesh, 0), ...cornersOf(mesh, 1)]).toEqual(
      Array.from(mesh.triangles, (vertex) => byVertex[vertex]),
    );
    expect([...triangleFaces]).toEqual([0, 0]);
  });

  it('gives a face without texture coordinates the mean of its map', async () => {
    const { mesh } = await open('newmtl m\nKd 0 0 0\nmap_Kd a.png\n', OBJ.replace(/\/\d/g, ''));
    expect(mesh.materials[0]).toMatchObject({ color: [0.5, 0.5, 0.5] });
  });

  it('tells names with a number sign from comments', async () => {
    const mtl =
      'newmtl Material #25\nKd 1 0 0\nnewmtl Material #26 # blue\nKd 0 0 1\nnewmtl wall\nKd 0 1 0\n';
    const faces = ['Material #26', 'Material #25', 'WALL #north', 'lost'].map(
      (name) => `usemtl ${name}\nf 1 2 3\n`,
    );
    const { mesh, warnings } = await open(mtl, `mtllib a.mtl\n${VERTICES}${faces.join('')}`);
    expect([0, 1, 2].map((triangle) => cornersOf(mesh, triangle)[0])).toEqual([BLUE, RED, GREEN]);
    expect(mesh.materials[3]).toMatchObject({ name: 'lost', uncolored: true });
    expect(warnings).toEqual(['Materials that no material file defines have no colour: "lost".']);
  });

  it.each([
    ['d 0.25', { opacity: 0.25, alphaMode: 'blend' }],
    ['Tr 0.25', { opacity: 0.75, alphaMode: 'blend' }],
    ['Tr 1', { opacity: 1, alphaMode: 'opaque' }],
    ['d 0', { opacity: 1, alphaMode: 'opaque' }],
    ['illum 4\nTf 1 1 1', { opacity: 1, transmission: 0 }],
    ['illum 7\nKd 0.01', { transmission: 1, color: [1, 1, 1] }],
    ['illum 5\nKd 0\nKs 0.9', { metalness: 1, color: [0.9, 0.9, 0.9] }],
    ['illum 3\nKd 0.05\nKs 0.5', { metalness: 0, color: [0.05, 0.05, 0.05] }],
    ['Ke 4 5 6\nKs spectral a.rfl', { emission: [4, 5, 6], color: [0, 0, 0] }],
  ])('understands %j', async (lines, expected) => {
    expect(await materialOf(lines)).toMatchObject(expected);
  });

  it('takes alpha from a grey map_d', async () => {
    const mask = fileOf('mask.png', pngOf(2, WHITE, [0, 0, 0]));
    const mtl = fileOf('a.mtl', 'newmtl m\nmap_Kd a.png\nmap_d mask.png\n');
    const { mesh } = await read('a.obj', OBJ, mtl, mask, fileOf('a.png', PICTURE));
    expect([...mesh.materials[0].texture.image.data]).toEqual([
      ...RED,
      255,
      ...GREEN,
      0,
      ...BLUE,
      255,
      ...WHITE,
      0,
    ]);
  });

  it('lets a texture replace vertex colours, and those replace Kd unless they are all alike', async () => {
    const painted = (...colors) => OBJ.replace(/^v .*/gm, (line) => `${line} ${colors.shift() ?? '1 1 0'}`);
    const shown = async (mtl, obj) => cornersOf((await open(`newmtl m\n${mtl}\n`, obj)).mesh)[0];
    expect(await shown('map_Kd a.png', painted('0 1 0'))).toEqual(BLUE);
    expect(await shown('Kd 0.5 0.5 0.5', painted('0 1 0'))).toEqual(GREEN);
    expect(await shown('Kd 0 0 1', painted())).toEqual(BLUE);
  });

  it('keeps the normals of a crease, and works out those that are missing', async () => {
    const { mesh } = await read('a.obj', `${VERTICES}vn 0 3 4\nf 1//1 2//1 3//1\nf 2 4 3\n`);
    expect(mesh.cornerNormals.map((value) => value + 0)).toEqual(
      Float32Array.from([...Array(3).fill([0, 0.6, 0.8]), ...Array(3).fill([0, 0, 1])].flat()),
    );
    expect(mesh.normals[11]).toBe(1);
  });

  it('asks only for the maps that its faces use, beside their MTL, and for nothing if told so', async () => {
    const beside = {
      'mat/a.mtl': 'newmtl m\nmap_Kd a.png\nbump b.png\nnewmtl spare\nmap_Kd c.png\n',
      'mat/a.png': PICTURE,
    };
    const sources = [0, 1].map(() => recording('a.obj', OBJ.replace('a.mtl', 'mat/a.mtl'), beside));
    await Promise.all([readMesh(sources[0]), readMesh(sources[1], { materials: false })]);
    expect(sources.map(({ asked }) => asked)).toEqual([['mat/a.mtl', 'mat/a.png'], []]);
  });

  const huge = Buffer.from(PICTURE);
  for (const at of [16, 20]) huge.writeUInt32BE(60_000, at);
  it.each([
    [/not found.*"a.png"/, undefined, []],
    [/a.png: the PNG is truncated/, PICTURE.subarray(0, 45), ['a.png']],
    [/a.png is not a PNG/, 'the marks of the class', ['a.png']],
    [/60000 × 60000 pixels, more than the limit/, huge, ['a.png']],
    [/answered 503/, new FigureError('fetch', 'The server answered 503.'), ['a.png']],
  ])('falls back on Kd with the warning %s', async (pattern, picture, discarded) => {
    const source = recording('a.obj', OBJ, {
      'a.mtl': 'newmtl m\nKd 0 1 0\nmap_Kd a.png\n',
      'a.png': picture,
    });
    const { mesh, warnings } = await readMesh(source);
    expect([cornersOf(mesh)[0], warnings, source.discarded]).toEqual([
      GREEN,
      [expect.stringMatching(pattern)],
      discarded,
    ]);
  });

  it.each([
    [/Material files were not found.*"a.mtl"/, {}],
    [/a.mtl, line 2: the line ends/, { 'a.mtl': 'newmtl m\nKd 1 1\n' }],
    [/no material file defines.*"m"/, { 'a.mtl': '\n' }],
    [/a.mtl: it has no newmtl/, { 'a.mtl': 'the marks of the class' }],
  ])('opens without colour, and with the warning %s', async (pattern, beside) => {
    const { mesh, warnings } = await readMesh(recording('a.obj', OBJ, beside));
    expect([hasColor(mesh), warnings]).toEqual([false, [expect.stringMatching(pattern)]]);
  });

  it('reduces the largest textures until all fit the limit together', async () => {
    const limit = LIMITS.imagePixels;
    onTestFinished(() => void (LIMITS.imagePixels = limit));
    LIMITS.imagePixels = 100;
    const large = pngOf(8, ...Array(64).fill(GREEN));
    const beside = {
      'a.mtl': [1, 2, 3].map((k) => `newmtl ${k}\nmap_Kd ${k}.png\n`).join(''),
      '1.png': large,
      '2.png': PICTURE,
      '3.png': large,
    };
    const obj = `mtllib a.mtl\n${VERTICES}${[1, 2, 3].map((k) => `usemtl ${k}\nf 1/1 2/2 3/3\n`).join('')}`;
    const { mesh, warnings } = await readMesh(recording('a.obj', obj, beside));
    expect(mesh.materials.map(({ texture }) => [texture.image.width, 'encoded' in texture])).toEqual([
      [4, false],
      [2, true],
      [4, false],
    ]);
    expect([cornersOf(mesh)[0], warnings]).toEqual([GREEN, [expect.stringMatching(/reduced/)]]);
  });

  it('finds an MTL that was renamed with it', async () => {
    const { mesh, warnings } = await readMesh(
      recording('new.obj', OBJ, { 'new.mtl': 'newmtl m\nKd 1 0 0\n' }),
    );
    expect([cornersOf(mesh)[0], warnings]).toEqual([RED, []]);
  });
});

describe('PLY', () => {
  const POSITIONS = ['0 0 0', '1 0 0', '0 1 0'];
  const INDICES = 'property list uchar int vertex_indices';

  it("takes MeshLab's textures from the faces, each by its number, in place of vertex colours", async () => {
    const header = plyHeader(
      'ascii',
      'comment TextureFile My Scan.png',
      'comment TextureFile <this>_B.png',
      'element vertex 3',
      ...XYZ,
      ...['red', 'green', 'blue'].map((name) => `property uchar ${name}`),
      'element face 2',
      INDICES,
      'property list uchar float texcoord',
      'property int texnumber',
    );
    const faces = [1, 0].map((number) => `3 0 1 2 6 .25 .25 .75 .25 .25 .75 ${number}\n`);
    const ply = header + POSITIONS.map((position) => `${position} 192 192 192\n`).join('') + faces.join('');
    const { mesh } = await read(
      'a.ply',
      ply,
      fileOf('My Scan.png', PICTURE),
      fileOf('a_B.png', pngOf(1, GREEN)),
    );
    expect([cornersOf(mesh, 0), cornersOf(mesh, 1)]).toEqual([
      [GREEN, GREEN, GREEN],
      [BLUE, WHITE, RED],
    ]);
  });

  it('takes texture coordinates from the vertices', async () => {
    const header = plyHeader(
      'ascii',
      'comment TextureFile a.png',
      'element vertex 3',
      ...XYZ,
      'property float s',
      'property float t',
      'element face 1',
      INDICES,
    );
    const { mesh } = await read(
      'a.ply',
      `${header}0 0 0 .25 .25\n1 0 0 .75 .25\n0 1 0 .25 .75\n3 2 0 1\n`,
      fileOf('a.png', PICTURE),
    );
    expect(cornersOf(mesh)).toEqual([RED, BLUE, WHITE]);
  });
});

describe('glTF', () => {
  const ARRAYS = [
    ['VEC3', Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0)],
    ['VEC2', Float32Array.of(0.25, 0.25, 0.75, 0.25, 0.25, 0.75)],
    ['VEC2', Uint8Array.of(255, 255, 255, 255, 255, 255), { normalized: true }],
  ];
  const textured = (material, rest) =>
    gltfOf(ARRAYS, {
      meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1, TEXCOORD_1: 2 }, material: 0 }] }],
      materials: [material],
      textures: [{ source: 0, sampler: 0 }],
      samplers: [{ wrapS: 33071, wrapT: 33071 }],
      images: [{ uri: `data:image/png;base64,${Buffer.from(PICTURE).toString('base64')}` }],
      ...rest,
    });
  const open = (material, rest) => read('a.glb', glbOf(textured(material, rest)));
  const base = (info, baseColorFactor) => ({
    pbrMetallicRoughness: { baseColorTexture: { index: 0, ...info }, baseColorFactor },
  });
  const transformed = (transform) => base({ extensions: { KHR_texture_transform: transform } });

  it.each([
    ['a base colour texture', base(), [RED, GREEN, BLUE]],
    ['a factor', base({}, [0.216, 1, 0, 1]), [[128, 0, 0], GREEN, [0, 0, 0]]],
    ['a second set of coordinates', base({ texCoord: 1 }), [WHITE, WHITE, WHITE]],
    ['a scale and an offset', transformed({ scale: [-1, 1], offset: [1, 0] }), [GREEN, RED, WHITE]],
    // This turn and offset keep the unit square in place.
    ['a rotation', transformed({ rotation: Math.PI / 2, offset: [0, 1] }), [BLUE, RED, WHITE]],
    [
      'specular-glossiness',
      {
        extensions: {
          KHR_materials_pbrSpecularGlossiness: { diffuseTexture: { index: 0 }, diffuseFactor: [1, 0, 1, 1] },
        },
      },
      [RED, [0, 0, 0], BLUE],
    ],
  ])('applies %s', async (_, material, expected) => {
    expect(cornersOf((await open(material)).mesh)).toEqual(expected);
  });

  it('scales texture coordinates before it turns them', async () => {
    const { mesh } = await open(transformed({ scale: [2, 4], rotation: Math.PI / 2 }));
    expect([...mesh.cornerUvs]).toEqual([1, -0.5, 1, -1.5, 3, -0.5].map((value) => expect.closeTo(value, 6)));
  });

  it('wraps each axis of a texture in its own way', async () => {
    const { mesh } = await open(base(), { samplers: [{ wrapS: 33071, wrapT: 33648 }] });
    expect(mesh.materials[0].texture.wrap).toEqual(['clamp', 'mirror']);
  });

  it('keeps the texture on its corners under a mirror', async () => {
    expect(cornersOf((await open(base(), { nodes: [{ mesh: 0, scale: [-1, 1, 1] }] })).mesh)).toEqual([
      RED,
      BLUE,
      GREEN,
    ]);
  });

  it('maps emission, or takes its mean where its coordinates are not those of the base colour', async () => {
    const emissive = (texCoord) => ({
      ...base(),
      emissiveFactor: [1, 1, 0],
      emissiveTexture: { index: 0, texCoord },
    });
    const { mesh } = await open(emissive(0));
    const materials = mesh.materials.map((own) => ({
      ...own,
      color: own.emission,
      texture: own.emissionTexture,
    }));
    expect(cornersOf({ ...mesh, materials })).toEqual([RED, GREEN, [0, 0, 0]]);
    expect((await open(emissive(1))).mesh.materials[0].emission).toEqual([0.5, 0.5, 0]);
  });

  it('gives the plain colour and a warning for KTX2', async () => {
    const { mesh, warnings } = await open(base({}, [0, 1, 0, 1]), {
      extensionsRequired: ['KHR_texture_basisu'],
      textures: [{ extensions: { KHR_texture_basisu: { source: 0 } } }],
      images: [{ uri: `data:image/ktx2;base64,${btoa('\xabKTX 20\xbb')}` }],
    });
    expect([cornersOf(mesh)[0], warnings]).toEqual([GREEN, [expect.stringMatching(/plain colour.*KTX/)]]);
  });

  it.each([{ uri: 'data:image/png;base64,@' }, { bufferView: 99 }])(
    'survives the broken image %j',
    async (image) => {
      const { mesh, warnings } = await open(base({}, [0, 1, 0, 1]), { images: [image] });
      expect([cornersOf(mesh)[0], warnings]).toEqual([
        GREEN,
        [expect.stringMatching(/plain colour. Image 0 of a.glb/)],
      ]);
    },
  );

  it('gives points the colour of their material', async () => {
    const meshes = [{ primitives: [{ attributes: { POSITION: 0 }, mode: 0, material: 0 }] }];
    const { mesh } = await open({ pbrMetallicRoughness: { baseColorFactor: [0, 0, 1, 1] } }, { meshes });
    expect([...mesh.colors]).toEqual([BLUE, BLUE, BLUE].flat());
  });

  it('asks only for the buffers and pictures that it draws', async () => {
    const images = ['a.png', 'normal.png'].map((uri) => ({ uri }));
    const { json, binary } = textured(
      { ...base(), normalTexture: { index: 1 } },
      { images, textures: [{ source: 0 }, { source: 1 }] },
    );
    json.buffers = [{ uri: 'a.bin' }, { uri: 'animation.bin' }];
    json.bufferViews.push({ buffer: 1, byteLength: 4 });
    const source = recording('a.gltf', JSON.stringify(json), { 'a.bin': binary, 'a.png': PICTURE });
    await readMesh(source);
    expect(source.asked).toEqual(['a.bin', 'a.png']);
  });

  it('places lights and cameras by their nodes, and hides the lights of hidden nodes', async () => {
    const lit = { KHR_lights_punctual: { light: 0 } };
    const { mesh } = await open(
      {},
      {
        extensions: {
          KHR_lights_punctual: { lights: [{ type: 'spot', intensity: 9, spot: { outerConeAngle: 0.5 } }] },
        },
        cameras: [{ type: 'perspective', perspective: { yfov: Math.PI / 3 } }],
        nodes: [
          { mesh: 0, translation: [1, 2, 3], rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2], children: [1, 2] },
          { camera: 0, translation: [0, 0, 1], scale: [5, 5, 5], extensions: lit },
          { extensions: { ...lit, KHR_node_visibility: { visible: false } } },
        ],
      },
    );
    const near = (values) => values.map((value) => expect.closeTo(value, 9));
    const [position, direction] = [near([2, 2, 3]), near([-1, 0, 0])];
    expect(mesh.lights).toMatchObject([
      { type: 'spot', intensity: 9, position, direction, outerConeAngle: 0.5 },
    ]);
    expect(mesh.cameras).toMatchObject([
      { eye: position, direction, up: near([0, 1, 0]), fov: expect.closeTo(60, 9) },
    ]);
  });
});
