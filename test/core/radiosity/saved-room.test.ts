import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { NodeIO } from '@gltf-transform/core';
import { describe, expect, it } from 'vitest';
import { decodeImage } from '../../../src/core/formats/image/decode-image.js';
import { encodePng } from '../../../src/core/formats/image/encode-image.js';
import { sampleTexture } from '../../../src/core/geometry/color/image.js';
import { vectorAt } from '../../../src/core/geometry/vector.js';
import { radiosityAt } from '../../../src/core/radiosity/display/probing.js';
import { RoomSurface } from '../../../src/core/radiosity/display/room-surface.js';
import { writeRoomGlb } from '../../../src/core/radiosity/files/room-glb.js';
import { writeSavedRoom } from '../../../src/core/radiosity/files/saved-room.js';
import { SceneVariants } from '../../../src/core/radiosity/prepare.js';
import { withTriangles } from '../../../src/core/radiosity/display/element-triangles.js';
import { finish } from '../../../src/core/work.js';
import { fuzz } from '../../support/fuzz.js';
import { fixturePath } from '../../support/paths.js';
import { roomFixture, roomOf, survey, variantsOf } from '../../support/radiosity/rooms.js';

const fixture = (name) => new Uint8Array(readFileSync(fixturePath('radiosity', name)));

/** A room whose elements are its faces, under an irradiance that is made up, and so known. */
function litByHand({ scene, materials = scene.materials, lights = [] }, irradianceAt) {
  const faces = scene.faces.ends.map((_, face) => face);
  const positions = Float32Array.from(scene.positions);
  const mesh = finish(
    withTriangles({ origin: [0, 0, 0], positions, elements: scene.faces, faces, patches: faces }),
  );
  const vertices = positions.map((_, at) => irradianceAt(vectorAt(positions, Math.floor(at / 3))));
  const lighting = {
    vertices,
    elements: new Float32Array(3 * faces.length).fill(1),
    ambient: [0, 0, 0],
    exposure: 1,
  };
  const state = { history: [0.5], received: [], unshot: new Float64Array(3 * faces.length) };
  return {
    scene,
    materials,
    lights,
    options: { quality: 'standard' },
    solution: { mesh, lighting },
    isFinished: true,
    state,
  };
}

/** A dark, two-coloured texture and a lamp share an edge, with a pane in front of them. */
const texturedScene = async () =>
  (
    await roomOf({
      'a.obj': `mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 0\nv 2 1 0\nv 0 0 1\nvt 0.25 0\nvt 0.75 0
        usemtl wood\nf 1/1 2/2 3/2 4/1\nusemtl lamp\nf 2 5 6 3\nusemtl pane\nf 1 2 7\n`,
      'a.mtl': 'newmtl wood\nmap_Kd a.png\nnewmtl lamp\nKd 0.5\nKe 0.1 0.2 0.3\nnewmtl pane\nKd 1\nd 0.1\n',
      'a.png': encodePng({ width: 2, height: 1, data: Uint8Array.of(90, 40, 20, 255, 20, 60, 80, 255) }),
    })
  ).scene;

const reopen = (room, settings?) => roomOf({ 'saved.json': writeSavedRoom(room, settings).join('') });
const radiosityOf = (room, position) =>
  radiosityAt(new RoomSurface(room.solution.mesh).nearest(position), room, room.solution.lighting);

describe('version 1', () => {
  it.each([
    ['saved-v1.json', { quality: 'textbook', hemicube: 32 }, false],
    ['saved-v1-standard.json.gz', { quality: 'standard' }, true],
  ])('of %s gives back every radiosity, and is lit as it was', async (name, options, isFinished) => {
    const file = await roomOf({ [name]: fixture(name) });
    const { saved, settings } = file;
    expect(saved).toMatchObject({ options, isFinished, lights: [] });
    const before = JSON.parse(
      new TextDecoder().decode(name.endsWith('.gz') ? gunzipSync(fixture(name)) : fixture(name)),
    );
    const after = JSON.parse(writeSavedRoom(saved, settings).join(''));
    for (const part of ['vertices', 'elements']) {
      expect(after[part].radiosity).toHaveLength(before[part].radiosity.length);
      const errors = before[part].radiosity.map(
        (value, at) => Math.abs(after[part].radiosity[at] - value) / (value + 1e-9),
      );
      expect(errors.every((error) => error < 2e-6)).toBe(true);
    }
    expect([after.version, after.progress, after.elements.corners]).toEqual([
      2,
      before.progress,
      before.elements.corners,
    ]);
    const prepared = new SceneVariants(file, survey(file.scene)).prepare({ ...settings, ...options });
    expect(prepared.scene).toBe(saved.scene);
    expect([prepared.materials, prepared.lights]).toEqual([saved.materials, []]);
  });
});

describe('version 2', () => {
  it('of the fixture opens with its texture, lights and settings', async () => {
    const { saved, settings } = await roomOf({ 'saved.json.gz': fixture('saved-v2.json.gz') });
    expect(settings).toMatchObject({ sun: '30 40', lamps: '2 1 2 0.5', up: 'y' });
    expect(saved.lights.map(({ type }) => type)).toEqual(['sun', 'point']);
    expect(saved.scene.textures[0].image).toEqual(
      (await roomFixture('room-tiled.obj')).scene.textures[0].image,
    );
  });

  it('keeps textures, glass, settings, and the light on both sides of a vertex that two materials share', async () => {
    const scene = await texturedScene();
    const room = litByHand({ scene }, ([x, y]) => 1 + x + y);
    const settings = {
      lighting: 'file',
      sun: '1 2',
      sky: '3',
      lamps: '',
      materials: '',
      up: 'z',
      exposure: 7,
      shading: 'flat',
      cutaway: 'none',
    };
    const file = await reopen(room, settings);
    expect(file.settings).toEqual(settings);
    expect(JSON.stringify(file.scene.materials)).toBe(JSON.stringify(scene.materials));
    for (const position of [
      [0.1, 0.2, 0],
      [0.99, 0.5, 0],
      [1.01, 0.5, 0],
    ]) {
      const expected = radiosityOf(room, position);
      radiosityOf(file.saved, position).forEach((value, channel) =>
        expect(value / expected[channel]).toBeCloseTo(1, 5),
      );
    }
  });

  it("keeps the file's camera, own lights, normals, vertex colours, sides and texture filter", async () => {
    const plain = await texturedScene();
    const scene = {
      ...plain,
      camera: { eye: [1, 2, 3], target: [0, 0.5, 0], fov: 40 },
      lights: [
        {
          type: 'point',
          position: [0, 1, 2],
          intensity: [3, 2, 1],
          spot: { axis: [0, 0, -1], innerAngle: 0.1, outerAngle: 0.2 },
        },
      ],
      normals: Float32Array.from(plain.positions, (_, at) => [0.6, 0, 0.8][at % 3]),
      colors: Uint8Array.from(plain.positions, (_, at) => 7 * at),
      sides: Uint8Array.of(2, 13, 1),
      textures: [{ ...plain.textures[0], wrap: ['mirror', 'clamp'], nearest: true }],
    };
    const { saved } = await reopen(litByHand({ scene }, () => 1));
    for (const part of ['camera', 'lights', 'normals', 'colors', 'sides', 'uvs'])
      expect(saved.scene[part], part).toEqual(scene[part]);
    expect(saved.scene.textures[0]).toMatchObject({ wrap: ['mirror', 'clamp'], nearest: true });
  });

  it('is prepared again as it was saved, and gives back the scene without what was added', async () => {
    const { scene } = await roomFixture('room-dark.glb');
    const prepared = variantsOf(scene).prepare({});
    const file = await reopen(litByHand(prepared, () => 1));
    expect([file.scene.positions, file.scene.faces, file.scene.materials]).toEqual([
      scene.positions,
      scene.faces,
      scene.materials,
    ]);
    const variants = new SceneVariants(file, survey(file.scene));
    const again = variants.prepare(file.settings);
    expect(again.scene).toBe(file.saved.scene);
    expect(JSON.stringify([again.materials, again.lights])).toBe(
      JSON.stringify([file.saved.materials, file.saved.lights]),
    );
    expect(variants.prepare({ lighting: 'file' }).scene.faces).toEqual(scene.faces);
  });

  it.each([
    [(json) => (json.version = 3), /version 3/],
    [(json) => json.elements.radiosity.pop(), /elements.radiosity does not fit/],
    [(json) => (json.elements.corners[1][0] = 1e6), /elements.corners does not fit/],
    [(json) => (json.materials[0].reflectance[0] = 2), /materials\[0\].reflectance\[0\] is not valid/],
    [(json) => (json.materials[0].texture = 1), /materials does not fit/],
    [(json) => json.scene.uvs.pop(), /scene.uvs does not fit/],
    [(json) => (json.scene.panelCount = 1), /scene.panelCount does not fit/],
    [(json) => (json.scene.textures[0].image = '%'), /texture 0.*base64/],
    [(json) => (json.settings.sun = 'noon'), /settings.sun is not valid/],
  ])('is checked %#', async (change, message) => {
    const json = JSON.parse(writeSavedRoom(litByHand({ scene: await texturedScene() }, () => 1)).join(''));
    change(json);
    await expect(roomOf({ 'saved.json': JSON.stringify(json) })).rejects.toThrow(message);
  });

  it('survives damage', async () => {
    const bytes = new TextEncoder().encode(
      writeSavedRoom(litByHand({ scene: await texturedScene() }, () => 1)).join(''),
    );
    await fuzz(
      bytes,
      (damaged) => roomOf({ 'saved.json': damaged }),
      ({ saved }) => saved && writeRoomGlb(saved),
    );
  });
});

describe('the GLB', () => {
  const read = async (bytes) => (await new NodeIO().setLogger({ warn() {} }).readBinary(bytes)).getRoot();

  it.each([
    ['its own texture', 1],
    ['a brightened texture, where a vertex colour would pass 1', 5],
  ])('shows the picture through %s', async (_, exposure) => {
    const room = litByHand({ scene: await texturedScene() }, ([x]) => 1 + x);
    const bytes = writeRoomGlb(room, { exposure });
    const [wood, lamp, , pane] = (await read(bytes)).listMeshes()[0].listPrimitives();
    const png = wood.getMaterial().getBaseColorTexture().getImage();
    const texture = { image: await decodeImage({ name: 'a.png', bytes: png }), wrap: ['repeat', 'repeat'] };
    expect(`${png}` === `${room.scene.textures[0].encoded.bytes}`).toBe(exposure === 1);
    expect(Math.max(...wood.getAttribute('COLOR_0').getArray())).toBeLessThanOrEqual(1);
    const texel = new Float64Array(4);
    for (let vertex = 0; vertex < 4; vertex++) {
      const at = (name) => wood.getAttribute(name).getElement(vertex, []);
      sampleTexture(texture, ...at('TEXCOORD_0'), texel);
      const position = at('POSITION').with(0, Math.min(at('POSITION')[0], 1 - 1e-6));
      radiosityOf(room, position).forEach((radiosity, channel) =>
        expect((texel[channel] * at('COLOR_0')[channel]) / ((exposure * radiosity) / Math.PI)).toBeCloseTo(
          1,
          1,
        ),
      );
    }
    if (exposure === 1)
      expect(lamp.getAttribute('COLOR_0').getElement(0, [])[0]).toBeCloseTo(0.1 + 1 / Math.PI, 6);
    expect(pane.getMaterial().getAlphaMode()).toBe('BLEND');
  });

  it('stands up in a world with y up, though the room has z up', async () => {
    const [node] = (
      await read(
        writeRoomGlb(
          litByHand({ scene: await texturedScene() }, () => 1),
          { up: 'z' },
        ),
      )
    ).listNodes();
    const zColumn = node.getWorldMatrix().slice(8, 11);
    [0, 1, 0].forEach((value, axis) => expect(zColumn[axis]).toBeCloseTo(value, 6));
  });
});
