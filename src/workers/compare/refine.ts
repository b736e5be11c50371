import { readPrintedMesh } from '../../core/checking/printed-mesh.js';
import type { Where } from '../../core/checking/verdict.js';
import { boundingBox } from '../../core/geometry/bounds.js';
import { pixelRay, type Ray } from '../../core/geometry/camera.js';
import { translateCamera } from '../../core/geometry/camera/framing.js';
import { triangleCount } from '../../core/geometry/mesh.js';
import { distance, scale, vectorAt, type Vec3 } from '../../core/geometry/vector.js';
import { checkRefinement } from '../../core/refine/check/check-refinement.js';
import { CRITERIA, ViewCriteria } from '../../core/refine/criteria.js';
import { activeRelative, describeVertex } from '../../core/refine/explain/reasons.js';
import { ActiveFront } from '../../core/refine/front.js';
import type { VertexHierarchy } from '../../core/refine/hierarchy.js';
import {
  plainVerdict,
  type CheckInput,
  type Comparer,
  type Inspection,
  type PaneContents,
} from './comparer.js';
import { COLORS, plainMesh, coloredMesh, swatches, type Color } from './drawing.js';
import { minBy, distanceFromRay, meshPicker } from './picking.js';

function drawingsOf(verdict: ReturnType<typeof checkRefinement>, origin: Vec3): PaneContents['drawings'] {
  const { yours, ours, needless, extra, missing, findings } = verdict;
  const faults = new Map<number, Color>([
    ...needless.map((triangle) => [triangle, COLORS.yours] as const),
    ...extra.map((triangle) => [triangle, COLORS.wrong] as const),
  ]);
  // Only a fault of the outline names a pixel. Ours then shows wherever yours falls short.
  const hasWrongOutline = findings.some(({ where }) => where.pixel);
  return {
    yours: { meshes: plainMesh(yours, origin, COLORS.same) },
    ours: { meshes: plainMesh(ours, origin, COLORS.same) },
    difference: {
      meshes: [
        ...(hasWrongOutline ? plainMesh(ours, origin, COLORS.ours, { isBackdrop: true }) : []),
        coloredMesh(yours, origin, { colorOf: (triangle) => faults.get(triangle) ?? COLORS.same }),
        ...plainMesh(missing, origin, COLORS.ours),
      ],
    },
  };
}

function ancestorsOf(nodes: Iterable<number>, { parents }: VertexHierarchy): Set<number> {
  const ancestors = new Set<number>();
  for (const node of nodes)
    for (let above = parents[node]; above >= 0 && !ancestors.has(above); above = parents[above])
      ancestors.add(above);
  return ancestors;
}

export async function compareRefinement(
  hierarchy: VertexHierarchy,
  { source, given, cameraFor }: CheckInput,
): Promise<Comparer> {
  const mesh = await readPrintedMesh(source);
  const { origin, depths, parents } = hierarchy;
  const [width, height] = given.compareSize.match(/\d+/g)!.map(Number);
  const size = { width, height };
  const view = translateCamera({ ...(await cameraFor(size)), ...size }, scale(origin, -1));
  const criteria = CRITERIA.filter((criterion) => given.criteria.includes(criterion));
  const goal = { view, pixelError: given.pixelError, criteria };
  const verdict = checkRefinement(hierarchy, goal, mesh);
  const { yours, ours, nodes } = verdict;

  const drawings = drawingsOf(verdict, origin);
  const legends = [swatches({ missing: COLORS.ours, needless: COLORS.yours, wrong: COLORS.wrong })];

  const [viewCriteria, front] = [new ViewCriteria(hierarchy, goal), new ActiveFront(hierarchy)];
  front.adapt(viewCriteria);
  const yourNodes = new Set(Array.from(yours.triangles, (vertex) => nodes[vertex]));
  const splitInYours = ancestorsOf(yourNodes, hierarchy);
  const [hitYours, hitOurs] = [yours, ours].map((each) => meshPicker(each, origin));
  // Our mesh keeps a vertex for every node, whether or not a triangle uses it.
  const positionOf = (node: number): Vec3 => vectorAt(ours.positions, node);

  /** A ray that passes our outline by stands for the vertex that it comes nearest. */
  function ourNodeOn(ray: Ray): number | undefined {
    const hit = hitOurs(ray);
    return hit
      ? minBy(vectorAt(ours.triangles, hit.triangle), (node) => distance(positionOf(node), hit.point))
      : minBy(new Set(ours.triangles), (node) => distanceFromRay(ray, origin, positionOf(node)));
  }

  function inspect({ node: named, pixel, point }: Where): Inspection | undefined {
    const nearest = (): number | undefined =>
      point && minBy(parents.keys(), (node) => distance(positionOf(node), point));
    const node = named ?? (pixel ? ourNodeOn(pixelRay(view, pixel[0] + 0.5, pixel[1] + 0.5)) : nearest());
    if (node === undefined) return undefined;
    const active = activeRelative(front, node);
    const stateOf = (isActive: boolean, isSplit: boolean): string =>
      isActive ? 'a vertex' : isSplit ? 'split' : 'absent';
    return {
      title: `Vertex ${hierarchy.vertexIds[node] + 1}, at depth ${depths[node]}`,
      point: point ?? positionOf(node),
      rows: [
        ...(named === undefined && point ? [{ name: 'position', yours: point, ours: positionOf(node) }] : []),
        {
          name: 'this node is',
          yours: stateOf(yourNodes.has(node), splitInYours.has(node)),
          ours: stateOf(active === node, !!front.isSplit[node]),
        },
        { name: 'all triangles', yours: [triangleCount(yours)], ours: [triangleCount(ours)] },
      ],
      forElement: describeVertex(front, viewCriteria, active),
    };
  }

  return {
    summary: () => ({
      name: source.files[0].name,
      verdict: plainVerdict(verdict),
      origin,
      box: boundingBox(ours.positions),
      size,
      hint: 'Click a vertex to see what each mesh does there. Turning the panes leaves the checked camera where it is.',
    }),
    show: (where) => ({ drawings, legends, inspection: where && inspect(where) }),
    pick(ray, pane) {
      const hit = pane === 'ours' ? undefined : hitYours(ray);
      if (!hit) return hitOurs(ray) && { node: ourNodeOn(ray) };
      const vertex = minBy(vectorAt(yours.triangles, hit.triangle), (corner) =>
        distance(vectorAt(yours.positions, corner), hit.point),
      )!;
      return { point: vectorAt(yours.positions, vertex), ...(nodes[vertex] >= 0 && { node: nodes[vertex] }) };
    },
  };
}
