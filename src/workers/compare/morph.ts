import { readPrintedMesh } from '../../core/checking/printed-mesh.js';
import type { Where } from '../../core/checking/verdict.js';
import { FigureError } from '../../core/errors.js';
import { boundingBox, boxCenter, sphereAround } from '../../core/geometry/bounds.js';
import type { CornerTable } from '../../core/geometry/mesh/corner-table.js';
import { triangleCount, type Mesh } from '../../core/geometry/mesh.js';
import { cross, dot, normalize, subtract, vectorAt, type Vec3 } from '../../core/geometry/vector.js';
import { checkMorph } from '../../core/morph/check/check-morph.js';
import { familyOf, sourceFeaturesOf, type Family } from '../../core/morph/tables.js';
import {
  plainVerdict,
  type CheckInput,
  type Comparer,
  type Inspection,
  type PaneContents,
} from './comparer.js';
import { COLORS, plainMesh, coloredMesh, swatches, type Color } from './drawing.js';
import { areaNormalOf, minBy, cornersOf, meshPicker } from './picking.js';

const FAMILY_COLORS: Record<Family, Color> = {
  a: [0.5, 0.78, 0.56],
  b: [0.74, 0.6, 0.9],
  edges: [0.96, 0.85, 0.5],
};
const FAMILY_NAMES: Record<Family, string> = { a: 'faces of A', b: 'faces of B', edges: 'pairs of edges' };
/** Of the morph's radius: a triangle this near a point covers it. Six printed digits move a face by less. */
const REACH = 2e-4;

const LEGENDS = [
  swatches(
    Object.fromEntries(
      Object.entries(FAMILY_COLORS).map(([family, color]) => [FAMILY_NAMES[family as Family], color]),
    ),
    'Ours:',
  ),
  swatches({ missing: COLORS.ours, 'only in yours': COLORS.yours }, 'Difference:'),
];

function drawingsOf(
  yours: Mesh,
  verdict: ReturnType<typeof checkMorph>,
  origin: Vec3,
): PaneContents['drawings'] {
  const { mesh: ours, tables } = verdict.ours;
  const extra = new Set(verdict.extra);
  const missing = {
    ...ours,
    triangles: Uint32Array.from(verdict.missing.flatMap((face) => vectorAt(ours.triangles, face))),
  };
  return {
    yours: { meshes: plainMesh(yours, origin, COLORS.same) },
    ours: {
      meshes: [coloredMesh(ours, origin, { colorOf: (face) => FAMILY_COLORS[familyOf(tables, face)] })],
    },
    difference: {
      meshes: [
        ...plainMesh(missing, origin, COLORS.ours),
        coloredMesh(yours, origin, { colorOf: (face) => (extra.has(face) ? COLORS.yours : COLORS.same) }),
      ],
    },
  };
}

/** The triangles that cover a point. */
function trianglesAt(mesh: Mesh, point: Vec3, reach: number): number[] {
  return Array.from({ length: triangleCount(mesh) }, (_, triangle) => triangle).filter((triangle) => {
    const corners = cornersOf(mesh, triangle);
    const normal = normalize(areaNormalOf(corners));
    const isWithin = (corner: Vec3, at: number): boolean =>
      dot(cross(subtract(corners[(at + 1) % 3], corner), subtract(point, corner)), normal) > 0;
    return Math.abs(dot(subtract(point, corners[0]), normal)) <= reach && corners.every(isWithin);
  });
}

export async function compareMorph(
  shapes: [CornerTable, CornerTable] | undefined,
  { source, given }: CheckInput,
): Promise<Comparer> {
  if (!shapes)
    throw new FigureError(
      'unsupported',
      'An animation cannot be checked. Compare in the morph mode or the pose mode.',
    );
  const yours = await readPrintedMesh(source);
  const verdict = checkMorph(...shapes, given.t, yours);
  const { mesh: ours, tables } = verdict.ours;
  const box = boundingBox(
    [yours, ours].flatMap(({ positions }) => Object.values(boundingBox(positions)).flat()),
  );
  const origin = boxCenter(box);
  const reach = REACH * sphereAround(box).radius;

  const drawings = drawingsOf(yours, verdict, origin);
  const [hitYours, hitOurs] = [yours, ours].map((mesh) => meshPicker(mesh, origin));

  function inspect({ point }: Where): Inspection | undefined {
    if (!point) return undefined;
    const [yourFaces, ourFaces] = [yours, ours].map((mesh) => trianglesAt(mesh, point, reach));
    const normalOf = (mesh: Mesh, [face]: number[]): number[] | string =>
      face === undefined ? 'none' : normalize(areaNormalOf(cornersOf(mesh, face)));
    const from = ourFaces.length > 0 ? sourceFeaturesOf(tables, ourFaces[0]) : undefined;
    return {
      title: from ? `A face from the ${FAMILY_NAMES[from.family]}` : 'A face that ours lacks',
      point,
      rows: [
        { name: 'faces here', yours: [yourFaces.length], ours: [ourFaces.length] },
        { name: 'normal', yours: normalOf(yours, yourFaces), ours: normalOf(ours, ourFaces) },
      ],
      facts: from && { 'vertices of A': from.a.join('–'), 'vertices of B': from.b.join('–') },
    };
  }

  return {
    summary: () => ({
      name: source.files[0].name,
      verdict: plainVerdict(verdict),
      origin,
      box,
      framing: { azimuth: 30, elevation: 22, fill: 1 },
      ignoresCamera: true,
      hint: 'Click a face to see whether both morphs have it, and where ours comes from.',
    }),
    show: (where) => ({ drawings, legends: LEGENDS, inspection: where && inspect(where) }),
    pick(ray, pane) {
      const hits = [pane !== 'ours' && hitYours(ray), pane !== 'yours' && hitOurs(ray)].filter(
        (hit) => !!hit,
      );
      const hit = minBy(hits, ({ distance }) => distance);
      return hit && { point: hit.point };
    },
  };
}
