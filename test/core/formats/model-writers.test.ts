import { NodeIO } from '@gltf-transform/core';
import { decode } from 'fast-png';
import { expect, it } from 'vitest';
import { writeObj } from '../../../src/core/formats/mesh/write/mesh-writers.js';
import { writeModelGlb } from '../../../src/core/formats/mesh/write/model-glb.js';
import { writePly } from '../../../src/core/formats/mesh/write/ply-writer.js';
import { makeMaterial } from '../../../src/core/geometry/color/material.js';
import { read } from '../../support/mesh-samples.js';

const image = { width: 2, height: 1, data: Uint8Array.of(255, 0, 0, 255, 0, 0, 255, 128) };
const texture = { image, wrap: ['clamp', 'mirror'], nearest: true };
const glass = makeMaterial({ name: 'glass', color: [0, 0.5, 1], transmission: 0.5, emission: [8, 4, 0] });
const leaf = makeMaterial({ name: 'leaf', texture, alphaMode: 'mask', alphaCutoff: 0.25, doubleSided: true });

/** A fan of three triangles. The first two are textured, with a seam at their shared vertex 2. */
const model = {
  positions: Float64Array.of(0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, -1, 1, 0),
  triangles: Uint32Array.of(0, 1, 2, 0, 2, 3, 0, 3, 4),
  cornerUvs: Float32Array.of(0, 0, 0.25, 0, 0.25, 1, 0, 0, 0.75, 1, 0.75, 0, 0, 0, 0, 0, 0, 0),
  materials: [leaf, glass],
  triangleMaterials: Uint32Array.of(0, 0, 1),
};

it('writes a GLB in which another reader finds the materials, the picture and the seam', async () => {
  const io = new NodeIO().setLogger({ debug() {}, info() {}, warn() {}, error() {} });
  const root = (await io.readBinary(writeModelGlb(model))).getRoot();
  const [first, second] = root.listMeshes()[0].listPrimitives();
  expect([first, second].map((part) => part.getAttribute('POSITION').getCount())).toEqual([5, 3]);
  const uvs = [...first.getIndices().getArray()].flatMap((at) =>
    first.getAttribute('TEXCOORD_0').getElement(at, []),
  );
  expect(uvs).toEqual([...model.cornerUvs.subarray(0, 12)]);
  expect([...decode(first.getMaterial().getBaseColorTexture().getImage()).data]).toEqual([...image.data]);
  expect(first.getMaterial().getBaseColorTextureInfo().getWrapT()).toBe(33648);
  expect(second.getMaterial().getBaseColorFactor()).toEqual([0, 0.5, 1, 1]);
});

it('reads its own GLB back as the same model', async () => {
  expect((await read('a.glb', writeModelGlb(model))).mesh).toMatchObject(model);
});

it('keeps survey coordinates in a GLB, and can turn z up to y', async () => {
  const positions = Float64Array.of(
    552_000.01,
    4_182_000.02,
    30,
    552_001,
    4_182_000,
    30,
    552_000,
    4_182_001,
    31,
  );
  const { mesh } = await read(
    'a.glb',
    writeModelGlb({ positions, triangles: Uint32Array.of(0, 1, 2) }, { up: 'z' }),
  );
  expect([...mesh.positions.subarray(0, 3)]).toEqual(
    [552_000.01, 30, -4_182_000.02].map((x) => expect.closeTo(x, 6)),
  );
});

it('writes the colours of a texture to the vertices of a PLY and an OBJ', async () => {
  const textured = {
    ...model,
    triangles: model.triangles.slice(0, 6),
    positions: model.positions.slice(0, 12),
  };
  for (const [name, content] of [
    ['a.ply', writePly(textured)],
    ['a.obj', [...writeObj(textured)].join('')],
  ]) {
    const { mesh } = await read(name, content);
    expect([...mesh.positions, ...mesh.triangles]).toEqual([...textured.positions, ...textured.triangles]);
    expect([...mesh.colors]).toEqual([255, 0, 0, 255, 0, 0, 128, 0, 128, 0, 0, 255]);
  }
});

it('keeps the borders between plain materials in a PLY', async () => {
  const materials = [makeMaterial({ color: [1, 0, 0] }), makeMaterial({ color: [0, 0, 1] })];
  const { mesh } = await read('a.ply', writePly({ ...model, materials }));
  expect([...mesh.cornerColors]).toEqual(
    [...Array(6).fill([255, 0, 0]), ...Array(3).fill([0, 0, 255])].flat(),
  );
});
