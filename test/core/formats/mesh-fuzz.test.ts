import { gzipSync, zipSync } from 'fflate';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { lasOf, pcdOf, POINTS } from '../../support/cloud-samples.js';
import { fuzz } from '../../support/fuzz.js';
import {
  fileOf,
  glbOf,
  plyHeader,
  read,
  tetrahedronGltf,
  TEXT_SAMPLES,
  XYZ,
} from '../../support/mesh-samples.js';
import { fixturePath } from '../../support/paths.js';

const model = (name) => readFileSync(fixturePath('models', name));
const picture = fileOf('object.png', model('object.png'));
const floats = (names) => names.split(' ').map((name) => `property float ${name}`);

const samples = {
  ...Object.fromEntries(Object.entries(TEXT_SAMPLES).map(([extension, text]) => [`text.${extension}`, text])),
  ...Object.fromEntries(
    readdirSync(fixturePath('meshes'))
      .filter((name) => !/\.(md|json)$/.test(name))
      .map((name) => [name, readFileSync(fixturePath('meshes', name))]),
  ),
  'scopes.smf': `begin\nrot x 30\nscale 1 2 3\n${TEXT_SAMPLES.smf}f 1 2 3 4\nend\nv 1 1 1\nf 1 2 3 4 -1\n`,
  'delta.mmf': `${TEXT_SAMPLES.smf}v% 1 2 0 0 1\nf- 1\nf- 3\nv% 1 3 0 0 0\n`,
  'nodes.glb': glbOf(tetrahedronGltf({ nodes: [{ children: [1], scale: [1, 2, 3] }, { mesh: 0 }] })),
  ...Object.fromEntries(
    [
      'object.glb',
      'object-meshopt.glb',
      'skin-8-weights.gltf',
      'sparse-offset.gltf',
      'morph-default-weight.gltf',
    ].map((name) => [name, model(name)]),
  ),
  ...Object.fromEntries(['ascii', 'binary', 'binary_compressed'].map((kind) => [`${kind}.pcd`, pcdOf(kind)])),
  'old.las': lasOf(),
  'new.las': lasOf({ minor: 4, format: 8 }),
  'a.pts': `4\n${POINTS.map((point) => point.toSpliced(4, 1).join(' ')).join('\n')}`,
  'a.csv': `x,y,z,intensity,class,r,g,b\n${POINTS.join('\n')}`,
  'textured.ply': `${plyHeader('ascii', 'comment TextureFile object.png', 'element vertex 3', ...XYZ, 'element face 2', 'property list uchar int vertex_indices', 'property list uchar float texcoord', ...floats('texnumber red green blue'))}0 0 0\n1 0 0\n0 1 0\n${'3 0 1 2 6 0 0 1 0 0 1 0 1 1 0\n'.repeat(2)}`,
  'splats.ply': `${plyHeader('ascii', 'element chunk 1', ...floats('min_x min_y min_z max_x max_y max_z'), 'element vertex 2', 'property uint packed_position', 'property uint packed_color')}0 0 0 1 2 3\n12345678 255\n7 65535\n`,
  'a.ply.gz': gzipSync(Buffer.from(TEXT_SAMPLES.ply), { mtime: 0 }),
  'a.zip': zipSync({ 'a.obj': Buffer.from(TEXT_SAMPLES.obj), 'a.mtl': Buffer.from('x') }, { mtime: 1e12 }),
};

function checkSound({ mesh, contractions }) {
  const { positions, triangles, materials = [], triangleMaterials, cornerUvs } = mesh;
  const [vertexCount, cornerCount] = [positions.length / 3, triangles.length];
  const isVertex = (index) => index < vertexCount;
  const lengths = {
    normals: 3 * vertexCount,
    colors: 3 * vertexCount,
    intensities: vertexCount,
    classes: vertexCount,
    opacities: vertexCount,
    cornerNormals: 3 * cornerCount,
    cornerColors: 3 * cornerCount,
    cornerUvs: 2 * cornerCount,
    triangleMaterials: cornerCount / 3,
  };
  const isSound = {
    positions: vertexCount > 0 && Number.isInteger(vertexCount) && positions.every(Number.isFinite),
    triangles: cornerCount % 3 === 0 && triangles.every(isVertex),
    materialNumbers: materials.length === 0 || triangleMaterials.every((index) => index < materials.length),
    materials: materials.every(
      ({ color, emission, opacity, texture }) =>
        [...color, ...emission, opacity].every((value) => value >= 0) && (!texture || cornerUvs),
    ),
    contractions: !contractions || contractions.pairs.every(isVertex),
  };
  for (const key in lengths)
    isSound[key] = !mesh[key] || (mesh[key].length === lengths[key] && mesh[key].every(Number.isFinite));
  // One `expect` a round, since each costs more than reading a sample does.
  expect(
    Object.keys(isSound)
      .filter((key) => !isSound[key])
      .join(),
  ).toBe('');
}

const bytesOf = (content) => new Uint8Array(Buffer.from(content));

it.each(Object.keys(samples))('a damaged %s gives a sound mesh or a clear error', (name) =>
  fuzz(
    bytesOf(samples[name]),
    (bytes) => read(name, bytes, ...(name === 'textured.ply' ? [picture] : [])),
    checkSound,
  ),
);

it('a damaged OBJ or MTL with a texture gives a sound mesh or a clear error', async () => {
  const [obj, soundMtl] = [model('object.obj'), model('object.mtl')];
  const mtl = `${soundMtl}map_d -s 2 2 object.png\nTr 0.5\n`;
  const open = (obj, mtl) => read('object.obj', obj, fileOf('object.mtl', mtl), picture);
  await fuzz(bytesOf(obj), (bytes) => open(bytes, soundMtl), checkSound);
  await fuzz(bytesOf(mtl), (bytes) => open(obj, bytes), checkSound, { share: 0.2 });
});

// Each round starts a WebAssembly decoder.
it.each(['cloud.laz', 'cloud.copc.laz', 'object-draco.glb'])(
  'a damaged %s gives a sound model or a clear error',
  (name) => fuzz(bytesOf(model(name)), (bytes) => read(name, bytes), checkSound, { share: 0.1 }),
);
