import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { writeOff } from '../../src/core/formats/mesh/write/mesh-writers.js';
import { add } from '../../src/core/geometry/vector.js';
import { cgfigsError, cgfigsJson, scratch } from '../support/cli.js';
import { fixturePath } from '../support/paths.js';
import { poseGap, poseNumbers } from '../support/poses.js';
import {
  areaOf,
  expectClosed,
  expectNear,
  facesOf,
  fixtureJson,
  fixtureMesh,
  mapped,
  meshOf,
  pointsOf,
  roughBall,
  support,
  volumeOf,
} from '../support/solids.js';

const cubePath = fixturePath('morph', 'cube.off');
const cube = await fixtureMesh('cube.off');

function save(name, text) {
  writeFileSync(join(scratch, name), text);
  return name;
}

function savedOff(name) {
  const [, [vertices], ...rows] = readFileSync(join(scratch, name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(' ').map(Number));
  return meshOf(
    rows.slice(0, vertices),
    rows.slice(vertices).map((row) => row.slice(1)),
  );
}

describe('cgfigs morph', () => {
  it('writes the closed surface, with shared vertices and full precision', () => {
    const { a, b, samples } = fixtureJson('expected.json').pairs.at(-1);
    const [{ t, volume, area }] = samples;
    const result = cgfigsJson(
      'morph',
      fixturePath('morph', a),
      fixturePath('morph', b),
      '--t',
      String(t),
      '-o',
      'out.off',
    );
    const mesh = savedOff('out.off');
    expect(result.triangles).toEqual({ a: 192, b: 64, morph: mesh.triangles.length / 3 });
    expect(result.ms.match).toBeTypeOf('number');
    expectClosed(mesh);
    expectNear(volumeOf(mesh), volume);
    expectNear(areaOf(mesh), area);
  });

  it("keeps the files' coordinates, and warns of holes", () => {
    const far = mapped(meshOf(pointsOf(cube), facesOf(cube).slice(1)), (point) => add(point, [1e6, 0, 0]));
    const { warnings } = cgfigsJson(
      'morph',
      cubePath,
      save('far.off', [...writeOff(far)].join('')),
      '-o',
      'half.off',
    );
    expect(warnings).toEqual(['far.off has 1 hole, now capped.']);
    expect(support(savedOff('half.off'), [1, 0, 0])).toBe(support(cube, [1, 0, 0]) + 5e5);
  });

  it('refuses an oversized morph, with commands that make one that fits', () => {
    const paths = [1, 2].map((seed) => save(`scan ${seed}.off`, [...writeOff(roughBall(30, seed))].join('')));
    const message = cgfigsError('morph', ...paths);
    expect(message).toMatch(/more than 5 million triangles/);
    const commands = [...message.matchAll(/cgfigs simplify '(.*?)' --faces (\d+) -o (\S+)/g)];
    expect(commands.map(([, path]) => path)).toEqual(paths);
    for (const [, path, faces, output] of commands)
      cgfigsJson('simplify', path, '--faces', faces, '-o', output);
    expect(cgfigsJson('morph', ...commands.map((command) => command[3])).triangles.morph).toBeLessThan(5e6);
  });

  it('refuses a flat mesh, a bad t and an unknown format, and writes nothing', () => {
    const flat = save('flat.obj', 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n');
    expect(cgfigsError('morph', 'chair', flat, '-o', 'none.off')).toMatch(/flat.obj is flat.*3 edges/);
    expect(existsSync(join(scratch, 'none.off'))).toBe(false);
    expect(cgfigsError('morph', cubePath, cubePath, '--t', '2')).toMatch(/from 0 to 1/);
    expect(cgfigsError('morph', cubePath, cubePath, '-o', 'out.stl')).toMatch(/\.off or \.obj/);
  });
});

describe('cgfigs motion', () => {
  const { cases } = fixtureJson('screw.json');

  const { start, end, samples } = cases.find(({ name }) => name === 'general, positive slide');

  // The tests of core go through every case.
  it('follows the matrix exponential', () => {
    const file = save(
      'poses.json',
      JSON.stringify({ format: 'cgfigs-poses', version: 1, poses: [start, end] }),
    );
    const pose = cgfigsJson('motion', file, '--t', String(samples[0].t));
    expect(poseGap(pose, samples[0].pose)).toBeLessThan(1e-8);
  });

  it('spreads t evenly over the poses of a text file', () => {
    const file = save('poses.txt', [end, start, end].map((pose) => poseNumbers(pose).join(' ')).join('\n'));
    expect(
      poseGap(cgfigsJson('motion', file, '--t', String(0.5 + samples[0].t / 2)), samples[0].pose),
    ).toBeLessThan(1e-8);
  });

  it('names a pose that is mirrored', () => {
    const file = save('bad.txt', '0 0 0 1 0 0 0 1 0 0 0 1\n0 0 0 1 0 0 0 1 0 0 0 -1\n');
    expect(cgfigsError('motion', file)).toMatch(/bad.txt, line 2, pose 2: it is mirrored/);
  });
});
