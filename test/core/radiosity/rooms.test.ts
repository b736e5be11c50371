// Rooms as people export them, from the file to the light. Face 2 of the plain rooms is the floor.
import { expect, it } from 'vitest';
import { radiosityAt } from '../../../src/core/radiosity/display/probing.js';
import { RoomSurface } from '../../../src/core/radiosity/display/room-surface.js';
import { SceneBuilder } from '../../../src/core/radiosity/scene/scene-builder.js';
import { Side } from '../../../src/core/radiosity/scene/scene.js';
import { solveRadiosity } from '../../../src/core/radiosity/solve.js';
import { finish } from '../../../src/core/work.js';
import { roomFixture, survey } from '../../support/radiosity/rooms.js';

const lit = async (name, settings?) => finish(solveRadiosity((await roomFixture(name)).scene, settings));
const expectNear = (value, expected, share = 0.02) =>
  expect(Math.abs(value / expected - 1)).toBeLessThan(share);
const onFloor = (room, [x, z]) =>
  radiosityAt(new RoomSurface(room.mesh).nearest([x, 0, z], [0, 1, 0]), room, room.lighting)[0];

it.each([
  ['room-control.obj', 2, 0.865],
  ['room-floor-flipped.obj', 2, 0.865],
  ['room-outward.obj', 2, 0.865],
  ['room-thick-walls.obj', 2, 0.865],
  ['room-glass-shade.obj', 2, 0.865],
  ['room-maya.obj', 2, 0.865],
  ['room-window-open.obj', 1, 5.29],
  ['room-window-glass.obj', 1, 5.29],
])('lights %s, whose floor is face %d, to %d and without a warning', async (name, floor, radiosity) => {
  const { faces, warnings } = await lit(name);
  expectNear(faces[floor].radiosity[0], radiosity);
  expect(warnings).toEqual([]);
});

it.each([
  ['room-face-without-material.obj', [0.8, 0.6, 0.6, 0.6, 0.6, 0.6], 0],
  ['room-kd1.obj', Array(6).fill(0.6), 0.8],
])('absorbs in %s all that its lamp gives', async (name, reflectances, lampReflectance) => {
  const { faces } = await lit(name);
  const absorbed = reflectances.reduce(
    (sum, share, face) => sum + (faces[face].area * faces[face].radiosity[0] * (1 - share)) / share,
    0,
  );
  // The lamp takes what reaches it too, and its back hides a square of the ceiling.
  const onLamp = faces[3].radiosity[0] / 0.6;
  expectNear(absorbed + onLamp * (1 - lampReflectance), 10 * Math.PI, 0.03);
});

it('lights every wall of room-no-lamp.obj, and says how', async () => {
  const { faces, warnings } = await lit('room-no-lamp.obj');
  const levels = faces.map(({ radiosity }) => radiosity[0]);
  expect(levels).toHaveLength(6);
  expect(Math.min(...levels)).toBeGreaterThan(Math.max(...levels) / 4);
  expect(warnings).toEqual([expect.stringContaining('ceiling panels')]);
});

it('leaves it dark under lighting=file, and a room whose lamp is off', async () => {
  const rooms = [
    await lit('room-no-lamp.obj', { lighting: 'file' }),
    await lit('room-control.obj', { materials: 'lamp Ke 0' }),
  ];
  for (const { faces, lighting } of rooms) {
    expect(new Set(faces.flatMap(({ radiosity }) => radiosity))).toEqual(new Set([0]));
    expect(lighting.exposure > 0 && lighting.exposure < Infinity).toBe(true);
  }
});

it('opens room-thick-walls.obj by its six outer faces', async () => {
  const { sides } = survey((await roomFixture('room-thick-walls.obj')).scene);
  expect([...sides.keys()].filter((face) => sides[face] & Side.CUT_AWAY)).toEqual([7, 8, 9, 10, 11, 12]);
});

it('reads hash-names.obj as plain-names.obj', async () => {
  const [hashed, plain] = [await roomFixture('hash-names.obj'), await roomFixture('plain-names.obj')];
  const renamed = plain.scene.materials.map((material) => ({
    ...material,
    name: material.name.replace('_', ' #'),
  }));
  expect(hashed.scene).toEqual({ ...plain.scene, name: 'hash-names.obj', materials: renamed });
});

it("lights Blender's GLB of a room as it does Blender's OBJ", async () => {
  expectNear(
    onFloor(await lit('room-panel.glb'), [2.5, -0.8]),
    onFloor(await lit('room-panel.obj'), [2.5, -0.8]),
  );
});

it("gives a black room only the direct light of Blender's point light", async () => {
  const { scene } = await roomFixture('room-point-light.glb');
  const materials = scene.materials
    .filter(({ name }) => name !== 'floor')
    .map(({ name }) => `${name} Kd 0`)
    .join(';');
  const distance = Math.hypot(2.3, 1.2);
  const irradiance = ((3261.085 / 683) * 2.3) / distance ** 3;
  expectNear(onFloor(await lit('room-point-light.glb', { materials }), [2.5, -0.8]), 0.40198 * irradiance);
});

it('does not fan a concave face that a program has built', () => {
  const build = new SceneBuilder();
  const corners = [
    [2, 1],
    [1, 1],
    [1, 2],
    [0, 2],
    [0, 0],
    [2, 0],
  ].map(([x, z]) => [x, 0, -z]);
  build.face(build.material('floor', [0.5, 0.5, 0.5]), ...corners);
  for (const quality of ['textbook', 'standard']) {
    const [{ area, radiosity }] = finish(
      solveRadiosity(build.scene('ell'), { quality, sun: '0 90 2' }),
    ).faces;
    expect(area).toBeCloseTo(3, 6);
    expectNear(radiosity[0], 1, 0.001);
  }
});
