// Files that real exporters wrote, and the smallest cases of faults. See test/fixtures/models/SOURCES.md.
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { sourceAt } from '../../../src/cli/files.js';
import { readMesh } from '../../../src/core/formats/read-mesh.js';
import { meanColor } from '../../../src/core/geometry/color/mean-color.js';
import { surfaceArea } from '../../../src/core/geometry/mesh/measure.js';
import { surfaceColor } from '../../../src/core/geometry/color/surface-color.js';
import { cross, dot, subtract, vectorAt } from '../../../src/core/geometry/vector.js';
import { toSrgbByte } from '../../../src/core/srgb.js';
import { expectModel } from '../../support/expected-model.js';
import { fixturePath } from '../../support/paths.js';

const { object, clouds } = JSON.parse(readFileSync(fixturePath('models', 'expected.json'), 'utf8'));

async function meshOf(name) {
  const { mesh, warnings } = await readMesh(await sourceAt(fixturePath('models', name)));
  expect(warnings).toEqual([]);
  return mesh;
}

/** The colour and the first corner's normal of the triangle on which a point lies. */
function probe(mesh, point) {
  for (let triangle = 0; 3 * triangle < mesh.triangles.length; triangle++) {
    const [a, b, c] = [0, 1, 2].map((k) =>
      subtract(vectorAt(mesh.positions, mesh.triangles[3 * triangle + k]), point),
    );
    const normal = cross(subtract(b, a), subtract(c, a));
    const weights = [cross(b, c), cross(c, a), cross(a, b)].map(
      (part) => dot(part, normal) / dot(normal, normal),
    );
    if (Math.min(...weights) < -1e-9 || Math.abs(dot(a, normal)) > 1e-3) continue;
    const color = new Float64Array(4);
    surfaceColor(mesh, triangle, weights[1], weights[2], color);
    return {
      srgb: [...color.subarray(0, 3)].map(toSrgbByte),
      normal: vectorAt(mesh.cornerNormals, 3 * triangle),
    };
  }
}

it.each(object.files)('reads the painted box from %s', async (name) => {
  const mesh = await meshOf(name);
  expectModel(mesh, object, { isQuantized: /draco|meshopt/.test(name) });
  // The GLBs hold the picture as a JPEG.
  const tolerance = name.endsWith('.glb') ? 3 : 0;
  for (const { at, normal, srgb } of object.probes) {
    const found = probe(mesh, at);
    expect(
      Math.max(...srgb.map((byte, channel) => Math.abs(found.srgb[channel] - byte))),
    ).toBeLessThanOrEqual(tolerance);
    expect(found.normal).toEqual(normal.map((value) => expect.closeTo(value, 1)));
  }
});

it.each(clouds.flatMap((cloud) => cloud.files.map((name) => [name, cloud])))(
  'reads the site from %s',
  async (name, cloud) => {
    const mesh = await meshOf(name);
    expectModel(mesh, cloud);
    expect(mesh.up).toBe('z');
    const counts = {};
    for (let at = 0; at < mesh.colors.length; at += 3) {
      const color = mesh.colors.subarray(at, at + 3).join();
      counts[color] = (counts[color] ?? 0) + 1;
    }
    expect(counts).toEqual(
      Object.fromEntries(Object.values(cloud.quadrants).map(({ srgb, points }) => [srgb, points])),
    );
  },
);

it("reads Blender's lamp, emitter and glass", async () => {
  const near = (values) => values.map((value) => expect.closeTo(value, 4));
  expect((await meshOf('room-point-light.glb')).lights).toMatchObject([
    {
      type: 'point',
      position: near([2.5, 2.3, -2]),
      color: near([1, 0.9, 0.75]),
      intensity: expect.closeTo(3261.08, 1),
    },
  ]);
  const emitters = (await meshOf('room-panel.glb')).materials.filter(({ emission }) => emission[0] > 0);
  expect(emitters).toMatchObject([{ emission: near([12, 11.4, 10.2]) }]);
  const panes = (await meshOf('room-window.glb')).materials.filter(({ transmission }) => transmission > 0);
  expect(panes).toMatchObject([{ name: 'glass' }]);
});

it.each([
  ['skin-8-weights.gltf', 0.5],
  ['sparse-offset.gltf', 2.5],
  ['morph-default-weight.gltf', 1.5],
  ['node-visibility.gltf', 0.5],
  ['names-cp437.zip', 0.5],
  ['names-utf8-unflagged.zip', 0.5],
  ['padded.obj.gz', 0.5],
])('%s is one triangle of area %f', async (name, area) => {
  const mesh = await meshOf(name);
  expect([mesh.triangles.length, surfaceArea(mesh)]).toEqual([3, expect.closeTo(area, 6)]);
});

it.each([
  ['base-color.gltf', [255, 0, 0]],
  ['base-color-times-color0.gltf', [255, 0, 0]],
  ['kd-colour.obj', [0, 231, 0]],
])('%s has the colour %j', async (name, color) => {
  expect(meanColor(await meshOf(name)).map(Math.round)).toEqual(color);
});

it.each([
  ['hard-colours.ply', 8, [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2]],
  ['cgal-face-colors.off', 4, [0, 1]],
])('%s has %i vertices, and faces that are each of one pure colour', async (name, vertexCount, channels) => {
  const { positions, cornerColors } = await meshOf(name);
  expect(positions).toHaveLength(3 * vertexCount);
  expect([...cornerColors]).toEqual(
    channels.flatMap((channel) => Array.from({ length: 9 }, (_, at) => (at % 3 === channel ? 255 : 0))),
  );
});
