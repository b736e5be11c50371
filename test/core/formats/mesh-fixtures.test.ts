import { gzipSync, zipSync } from 'fflate';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { boundingBox } from '../../../src/core/geometry/bounds.js';
import { surfaceArea } from '../../../src/core/geometry/mesh/measure.js';
import { normalize } from '../../../src/core/geometry/vector.js';
import { faceNormals, read, TETRAHEDRON, TEXT_SAMPLES, topologyOf } from '../../support/mesh-samples.js';
import { fixturePath } from '../../support/paths.js';

const fixture = (name) => readFileSync(fixturePath('meshes', name));

describe.each(Object.entries(JSON.parse(fixture('expected.json'))))('%s', (name, expected) => {
  it('matches its expected values', async () => {
    const { mesh, warnings } = await read(name, fixture(name));
    const topology = topologyOf(mesh);
    expect([topology.vertices, topology.faces]).toEqual([expected.vertices, expected.triangles]);
    expect(surfaceArea(mesh)).toBeCloseTo(expected.area, 5);
    expect(boundingBox(mesh.positions)).toEqual(expected.bbox);
    expect(warnings).toEqual([]);
    if (expected.firstVertex) expect([...mesh.positions.slice(0, 3)]).toEqual(expected.firstVertex);
    if ('boundaryEdgesAfterWelding' in expected)
      expect(topology.boundaryEdges).toBe(expected.boundaryEdgesAfterWelding);
    if (expected.colours)
      expect([...mesh.colors]).toEqual(expected.colours.flat().map((value) => Math.round(255 * value)));
    if (expected.everyFaceNormal) {
      expect(faceNormals(mesh).map(normalize)).toEqual(
        Array(expected.triangles).fill(expected.everyFaceNormal),
      );
    }
  });

  it('reads the same gzipped, zipped, without an extension and with a wrong one', async () => {
    const bytes = fixture(name);
    const { mesh } = await read(name, bytes);
    const wrong = name.endsWith('.stl') ? 'a.ply' : 'a.stl';
    const forms = {
      'A.GZ': gzipSync(bytes),
      'a.zip': zipSync({ [name]: bytes }),
      download: bytes,
      [wrong]: bytes,
    };
    for (const [form, content] of Object.entries(forms))
      expect((await read(form, content)).mesh, form).toEqual(mesh);
  });
});

const SAVINGS = {
  'as it is': (text) => text,
  'with CRLF': (text) => text.replaceAll('\n', '\r\n'),
  'with CR': (text) => text.replaceAll('\n', '\r'),
  'with a byte-order mark': (text) => `\ufeff${text}`,
  'as UTF-16LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'as UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  'with tabs': (text) => text.replaceAll(' ', '\t'),
  'with blank lines and indents': (text) => `\n${text.replaceAll('\n', ' \n\n  ')}`,
  'without its last newline': (text) => text.trimEnd(),
};

const TYPINGS = {
  'in capitals': (text) => text.toUpperCase(),
  'with decimal commas': (text) => text.replace(/(\d)\.(\d)/g, '$1,$2'),
  'with no-break spaces and true minus signs': (text) =>
    text.replaceAll(' -', ' −').replaceAll(' ', '\u00a0'),
  'with comments': (text) => `# café\n${text.replaceAll('\n', ' # 1 2 3\n')}`,
};

describe.each(Object.entries(TEXT_SAMPLES))('a text .%s', (extension, text) => {
  const changes = { ...SAVINGS, ...(extension === 'gltf' ? {} : TYPINGS) };
  it.each(Object.entries(changes))('reads %s', async (_, change) => {
    const { mesh, format } = await read(`A.${extension.toUpperCase()}`, change(text));
    expect(format).toBe(extension);
    expect({ positions: [...mesh.positions], triangles: [...mesh.triangles] }).toEqual(TETRAHEDRON);
  });

  it.each(['download', 'a.txt', 'a.obj', 'a.ply'])('is recognised under the name %s', async (name) => {
    expect((await read(name, text)).format).toBe(extension);
  });
});
