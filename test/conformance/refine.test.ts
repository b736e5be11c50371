import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { sourceAt } from '../../src/cli/files.js';
import { readMesh } from '../../src/core/formats/read-mesh.js';
import { frameBox } from '../../src/core/geometry/camera/framing.js';
import { buildVertexHierarchy } from '../../src/core/refine/build-hierarchy.js';
import { ViewCriteria } from '../../src/core/refine/criteria.js';
import { ActiveFront } from '../../src/core/refine/front.js';
import { faceLists } from '../../src/core/refine/simplify/replay.js';
import { finish } from '../../src/core/work.js';
import { conformancePath } from '../support/paths.js';
import { hierarchyOf } from '../support/refine-samples.js';
import { coverage, outlineError, pinholeFinder } from '../support/silhouette.js';

const SIZE = { width: 400, height: 400 };
const entries = Object.entries(JSON.parse(readFileSync(conformancePath('meshes', 'expected.json'), 'utf8')));
const lengthsOf = ({ starts }) => Array.from(starts.subarray(1), (end, index) => end - starts[index]);

/** From above, below and all round, and from three times the picture's size down to a few pixels. */
const framings = [3, 1, 0.3, 0.1, 0.03].flatMap((fill, ring) =>
  [-70, -20, 10, 50].map((elevation, turn) => ({ fill, elevation, azimuth: 90 * turn + 72 * ring })),
);

it('does not overestimate errors among the slivers of a CAD part, where a walk can end on the wrong side', async () => {
  const hierarchy = hierarchyOf(
    (await readMesh(await sourceAt(conformancePath('models', 'featuretype.stl')))).mesh,
  );
  const front = new ActiveFront(hierarchy);
  front.adapt(
    new ViewCriteria(hierarchy, { view: { ...frameBox(hierarchy.box, SIZE), ...SIZE }, pixelError: 2 }),
  );
  expect(front.triangleCount).toBeLessThan(hierarchy.faceCount / 2);
});

describe.each(entries.filter(([, expected]) => 'contractions' in expected))('%s', async (name, expected) => {
  const { mesh, contractions } = await readMesh(await sourceAt(conformancePath('meshes', name)));
  const hierarchy = finish(buildVertexHierarchy(mesh, contractions, name));

  it('replays to the same faces and the same forest', () => {
    const { killed, changed } = finish(faceLists(mesh, contractions, name));
    const histogram = {};
    for (const length of lengthsOf(killed)) histogram[length] = (histogram[length] ?? 0) + 1;
    const front = new ActiveFront(hierarchy);
    const facesAtEnd = front.triangleCount;
    const half = Math.floor(contractions.count / 2);
    front.adapt({ shouldSplit: (node) => node >= hierarchy.leafCount + half });
    expect(expected).toMatchObject({
      facesAtEnd,
      roots: hierarchy.parents.filter((parent) => parent < 0).length,
      rootsWithChildren: hierarchy.roots.filter((root) => root >= hierarchy.leafCount).length,
      treeHeight: hierarchy.height,
      longestChangedList: Math.max(...lengthsOf(changed)),
      emptyChangedLists: lengthsOf(changed).filter((length) => length === 0).length,
      facesAfterHalfTheContractions: { contractions: half, faces: front.triangleCount },
    });
    expect(histogram).toEqual(expected.killedFacesHistogram);
  });

  it.each(["the file's", 'our own'])(
    'keeps its silhouette within the tolerance and a pixel, with %s contractions',
    (whose) => {
      const front = new ActiveFront(whose === 'our own' ? hierarchyOf(mesh) : hierarchy);
      const { box, positions } = front.hierarchy;
      for (const framing of framings) {
        const view = { ...frameBox(box, SIZE, framing), ...SIZE };
        const full = coverage(positions, mesh.triangles, view);
        const pinholeDepth = pinholeFinder(
          { positions: Float64Array.from(positions), triangles: mesh.triangles },
          view,
        );
        for (const pixelError of [0, 1, 2, 4, 8]) {
          front.adapt(new ViewCriteria(front.hierarchy, { view, pixelError }));
          const refined = coverage(positions, front.triangles(), view);
          const where = `at ${pixelError} px from ${JSON.stringify(framing)}`;
          expect
            .soft(outlineError(full, refined, view), `outline ${where}`)
            .toBeLessThanOrEqual(pixelError + 1);
          expect.soft(pinholeDepth(refined), `pinhole ${where}`).toBeLessThanOrEqual(pixelError + 1);
        }
      }
    },
  );
});
