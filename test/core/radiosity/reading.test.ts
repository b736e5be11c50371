import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { sourceOf } from '../../../src/core/formats/source.js';
import { applyEdits } from '../../../src/core/radiosity/scene/edited-materials.js';
import { describeEdits, parseEdits } from '../../../src/core/radiosity/scene/material-edits.js';
import { readRoom } from '../../../src/core/radiosity/files/read-room.js';
import { solveRadiosity } from '../../../src/core/radiosity/solve.js';
import { finish } from '../../../src/core/work.js';
import { fuzz } from '../../support/fuzz.js';
import { fixturePath } from '../../support/paths.js';

const file = (name, content) => ({
  name,
  bytes: typeof content === 'string' ? new TextEncoder().encode(content) : content,
});
const fixture = (name) => new Uint8Array(readFileSync(fixturePath('radiosity', name)));

const FACES = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nusemtl wall\nf 1 2 3\nusemtl lamp\nf 1 4 2\n';
const OBJ = `mtllib room.mtl\n${FACES}`;
const MTL = 'newmtl lamp\nKd 0 0 0\nKe 4 5 6\nnewmtl wall\nKd 0.5 0.5 0.5\n';
const MATERIALS = [
  { name: 'wall', reflectance: [0.5, 0.5, 0.5], emission: [0, 0, 0] },
  { name: 'lamp', reflectance: [0, 0, 0], emission: [4, 5, 6] },
];
const read = (obj, mtl, mtlName = 'room.mtl') =>
  readRoom(sourceOf(file('room.obj', obj), file(mtlName, mtl)));

describe('OBJ and MTL', () => {
  it.each([
    ['as written', OBJ, MTL],
    ['with one number for a grey', OBJ, MTL.replace('0.5 0.5 0.5', '0.5')],
    [
      'with decimal commas, capitals and CRLF',
      OBJ,
      MTL.replaceAll('0.5', '0,5').replaceAll('Kd', 'KD').replaceAll('\n', '\r\n'),
    ],
    ['with a lamp that has no Kd', OBJ, MTL.replace('Kd 0 0 0\n', '')],
    [
      "with Blender's other lines, and an unused bad material",
      OBJ,
      `${MTL}Ns 250\nKa 1 1 1\nKs 0.5 0.5 0.5\nd 1\nillum 2\nnewmtl spare\nKd 9 9 9\n`,
    ],
    ['with no mtllib line, but a namesake', FACES, MTL],
    ['with a material named in another case', OBJ.replace('usemtl wall', 'usemtl Wall'), MTL],
    ['with a Windows path', OBJ.replace('room.mtl', 'C:\\Users\\me\\Room.MTL'), MTL],
    ['with a material defined twice alike', OBJ, MTL + MTL],
  ])('are read %s', async (_, obj, mtl) => {
    const { scene, warnings } = await read(obj, mtl);
    expect(scene.materials).toEqual(MATERIALS);
    expect([[...scene.faceMaterials], warnings]).toEqual([[0, 1], []]);
  });

  it('take one library with spaces in its name, or several on a line', async () => {
    expect((await read(`mtllib my room.mtl\n${FACES}`, MTL, 'my room.mtl')).scene.materials).toEqual(
      MATERIALS,
    );
    const [lamp, wall] = MTL.split(/(?=newmtl wall)/);
    const { scene } = await readRoom(
      sourceOf(file('a.mtl', lamp), file('room.obj', `mtllib a.mtl b.mtl\n${FACES}`), file('b.mtl', wall)),
    );
    expect(scene.materials).toEqual(MATERIALS);
  });

  it.each([
    ['a missing texture', OBJ, MTL.replace('Kd 0.5 0.5 0.5', 'map_Kd brick.png'), /brick.png/],
    ['a face without a material', OBJ.replace('usemtl wall\n', ''), MTL, /without a colour.*"default"/],
    ['an unknown material', OBJ.replace('usemtl wall', 'usemtl oak'), MTL, /no material file defines.*"oak"/],
  ])('give grey and a warning for %s', async (_, obj, mtl, warning) => {
    const { scene, warnings } = await read(obj, mtl);
    expect(scene.materials.map(({ reflectance }) => reflectance)).toEqual([
      [0.8, 0.8, 0.8],
      [0, 0, 0],
    ]);
    expect(warnings.join()).toMatch(warning);
  });

  it('have a reflectance above 1 lowered, in its own hue', async () => {
    const { scene, warnings } = await read(OBJ, MTL.replace('0.5 0.5 0.5', '200 100 50'));
    scene.materials[0].reflectance.forEach((value, channel) =>
      expect(value).toBeCloseTo(0.9 / 2 ** channel, 12),
    );
    expect(warnings).toEqual(['A reflectance above 1 was lowered to 0.9: "wall".']);
  });

  it.each([
    [OBJ, MTL.replace('4 5 6', '4 -5 6'), /line 3: Ke cannot be negative/],
    [OBJ, MTL.replace('4 5 6', '4 5'), /line 3: the line ends/],
    [OBJ, MTL.replace('Ke 4', 'Ke=4'), /line 3: cannot read "Ke=4"/],
    [OBJ, MTL.replace('Kd 0.5', 'Kd xyz 0.5'), /line 5: Kd is not given as red, green and blue/],
    [OBJ, `Kd 1 1 1\n${MTL}`, /line 1: Kd comes before any newmtl/],
    ['mtllib room.mtl\nv 0 0 0\n', MTL, /no faces/],
  ])('name the fault %#', async (obj, mtl, message) => {
    await expect(read(obj, mtl)).rejects.toThrow(message);
  });

  it('are refused past a million triangles, before the faces are read', async () => {
    await expect(read(OBJ + 'f x y z\n'.repeat(999_999), MTL)).rejects.toMatchObject({ code: 'limit' });
  });

  it('say that an MTL alone is no scene', async () => {
    await expect(readRoom(sourceOf(file('room.mtl', MTL)))).rejects.toThrow(/only materials/);
  });

  it('survive damage, through to a solution', async () => {
    const [obj, mtl] = [fixture('cornell-box.obj'), fixture('cornell-box.mtl')];
    // Much damage, such as that to a comment or a name, gives a scene that has been solved already.
    const solved = new Set();
    const solve = ({ scene }) => {
      const key = JSON.stringify(scene, (field, value) => (field === 'name' ? undefined : value));
      if (solved.has(key)) return;
      solved.add(key);
      const { lighting } = finish(
        solveRadiosity(scene, { quality: 'textbook', hemicube: 4, patchSize: 1e14, subdivisions: 0 }),
      );
      expect(lighting.vertices.every((value) => value >= 0 && value < Infinity)).toBe(true);
    };
    await fuzz(obj, (damaged) => read(damaged, mtl, 'cornell-box.mtl'), solve);
    await fuzz(mtl, (damaged) => read(obj, damaged, 'cornell-box.mtl'), solve);
  });
});

describe('material edits', () => {
  it('change only what they name', () => {
    expect(applyEdits(MATERIALS, 'wall kd 0.1; lamp Ke 1, 2, 3 Kd 1 0 0;')).toEqual([
      { ...MATERIALS[0], reflectance: [0.1, 0.1, 0.1] },
      { name: 'lamp', reflectance: [1, 0, 0], emission: [1, 2, 3] },
    ]);
  });

  it.each(['oak floor', 'a;b%3B', 'Kd', 'dark Ke light', ''])(
    'can be written for a material named "%s"',
    (name) => {
      const own = [{ ...MATERIALS[0], name }];
      const edited = [{ name, reflectance: [0.25, 0, 1], emission: [1e-7, 2, 3] }];
      expect(applyEdits(own, describeEdits(own, edited))).toEqual(edited);
    },
  );

  it.each(['wall', 'wall Kd 2 0 0', 'wall Kd 1 1', 'wall Ke -1'])('do not include "%s"', (text) => {
    expect(parseEdits(text)).toBeUndefined();
  });

  it('name a material that the scene lacks', () => {
    expect(() => applyEdits(MATERIALS, 'floor Kd 1')).toThrow(/"floor".*"wall", "lamp"/);
  });
});
