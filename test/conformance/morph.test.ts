import { expect, it } from 'vitest';
import { sourceAt } from '../../src/cli/files.js';
import { readMesh } from '../../src/core/formats/read-mesh.js';
import { PRIMITIVES } from '../../src/core/geometry/shapes/primitives.js';
import { matchSolids } from '../../src/core/morph/match.js';
import { makeSolid } from '../../src/core/morph/solid.js';
import { morphAt } from '../../src/core/morph/tables.js';
import { finish } from '../../src/core/work.js';
import { conformancePath } from '../support/paths.js';
import { expectClosed, solidOf, support } from '../support/solids.js';

it('caps the holes of the Stanford bunny, and morphs it', async () => {
  const { name, mesh } = await readMesh(await sourceAt(conformancePath('meshes/meshes/bunny.ply.gz')));
  const [bunny, cone] = [finish(makeSolid(name, mesh)), solidOf(PRIMITIVES.cone())];
  expect(bunny.warnings).toEqual(['bunny.ply has 5 holes, now capped.']);
  expectClosed(bunny);
  const morph = finish(matchSolids(bunny, cone));
  // A convex B has one highest vertex for each face of A.
  expect(morph.counts.a).toBe(bunny.triangles.length / 3);
  const middle = morphAt(morph, bunny.positions, cone.positions, 0.5);
  for (const direction of [
    [1, 2, 3],
    [-2, 1, 0.5],
    [0, -1, 0],
  ]) {
    expect(support(middle, direction)).toBeCloseTo(
      (support(bunny, direction) + support(cone, direction)) / 2,
      10,
    );
  }
});
