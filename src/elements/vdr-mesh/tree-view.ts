import { html, nothing, type TemplateResult } from 'lit';
import type { Size, View } from '../../core/geometry/camera.js';
import type { Vec3 } from '../../core/geometry/vector.js';
import type { TreeDiagram, TreePoint } from '../../core/refine/explain/tree-diagram.js';
import { faded, INK, type Rgba } from '../figure/drawing/color.js';
import { Lines, type DrawLines } from '../figure/drawing/lines.js';
import type { Point, Rectangle } from '../figure/screen-space.js';
import { placedAt } from '../ui/styled.js';
import { REASON_COLORS } from './palette.js';

/** The tree's share of the picture's height, and the margin round it in pixels. */
const SHARE = 0.32;
const MARGIN = 14;
/** A tree has dots and numbers while each of its nodes has this many pixels of width. */
const ROOM_PER_LABEL = 12;

/** The strip for the tree, and what that leaves for the mesh above it. */
export function splitForTree({ width, height }: Size): { size: Size; treeBox: Rectangle } {
  const y = Math.round((1 - SHARE) * height);
  return { size: { width, height: y }, treeBox: { x: 0, y, width, height: height - y } };
}

const pixelOf = ({ x, depth }: TreePoint, tree: TreeDiagram, box: Size): Point => ({
  x: MARGIN + x * (box.width - 2 * MARGIN),
  y: MARGIN + (depth / (tree.height || 1)) * (box.height - 2 * MARGIN),
});

const isSmall = (tree: TreeDiagram, box: Size): boolean => tree.nodes.length * ROOM_PER_LABEL <= box.width;

/** A view in which the point (x, −y, 0) lands on pixel (x, y). */
const flatView = ({ width, height }: Size): View => ({
  eye: [width / 2, -height / 2, height / 2],
  target: [width / 2, -height / 2, 0],
  up: [0, 1, 0],
  fov: 90,
  width,
  height,
  near: height / 4,
  far: height,
});

export function drawTree(draw: DrawLines, tree: TreeDiagram, box: Size, picked?: TreePoint): void {
  const at = (point: TreePoint): Vec3 => {
    const { x, y } = pixelOf(point, tree, box);
    return [x, -y, 0];
  };
  const [branches, front, dots] = [new Lines(), new Lines(), new Lines()];
  const dot = (point: TreePoint, radius: number, color: Rgba): Lines =>
    dots.circle(at(point), [0, 0, 1], radius, color, 16);
  const [above, below] = [INK.neutral, faded(INK.neutral, 0.3)];
  const frontDepths = new Map(tree.front.map(({ node, depth }) => [node, depth]));
  const hasDots = isSmall(tree, box);
  for (const node of tree.nodes) {
    const { x, parent, state, leafDepth } = node;
    if (parent) branches.segment(at(parent), at(node), state === 'merged' ? below : above);
    if (hasDots && state !== 'active') dot(node, 1.5, state === 'merged' ? faded(INK.neutral, 0.25) : above);
    if (leafDepth === undefined) continue;
    const crossing = at({ x, depth: frontDepths.get(node.node) ?? node.depth });
    branches.segment(at(node), crossing, above).segment(crossing, at({ x, depth: leafDepth }), below);
  }
  tree.front.forEach((point, index) => {
    const color = REASON_COLORS[point.reason];
    // Each point colours the line halfway to its neighbours.
    for (const other of [tree.front[index - 1], tree.front[index + 1]].filter(Boolean))
      front.segment(
        at(point),
        at({ x: (point.x + other.x) / 2, depth: (point.depth + other.depth) / 2 }),
        color,
      );
    if (hasDots) for (const radius of [1, 3.5]) dot(point, radius, color);
  });
  if (picked) dot(picked, hasDots ? 8 : 4, INK.red);
  const view = flatView(box);
  draw(branches, view, { onTop: true, width: hasDots ? 1.5 : 1 });
  draw(front, view, { onTop: true, width: 2 });
  draw(dots, view, { onTop: true, width: 3 });
}

/** The vertices' numbers, where the tree is small enough to be checked by hand. */
export function treeLabels(tree: TreeDiagram, box: Rectangle): TemplateResult[] | typeof nothing {
  if (!isSmall(tree, box)) return nothing;
  const picture = { width: box.x + box.width, height: box.y + box.height };
  return tree.nodes.map((node) => {
    const { x, y } = pixelOf(node, tree, box);
    return html`<span class="vertex-number" ${placedAt({ x: box.x + x + 7, y: box.y + y - 17 }, picture)}
      >${node.vertex}</span
    >`;
  });
}

/** The node of the front that is nearest a point of the picture. */
export function nodeNear(tree: TreeDiagram, box: Rectangle, point: Point): number | undefined {
  const miss = (candidate: TreePoint): number => {
    const { x, y } = pixelOf(candidate, tree, box);
    return Math.hypot(box.x + x - point.x, box.y + y - point.y);
  };
  return tree.front.toSorted((one, other) => miss(one) - miss(other)).at(0)?.node;
}
