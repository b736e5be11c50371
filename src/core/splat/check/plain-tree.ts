/** The sphere tree as the definition gives it, with no thought for speed. */
import { boxCenter, emptyBox, growBox } from '../../geometry/bounds.js';
import { distance, subtract, type Vec3 } from '../../geometry/vector.js';
import type { ListedNode } from './node-list.js';

/** Splits the points at the median of their box's longest side until each is alone. Parents come first. */
export function plainSphereTree(points: Vec3[], leafRadius: number): ListedNode[] {
  const nodes: ListedNode[] = [];
  function addNode(cell: Vec3[], parent: number): void {
    const box = emptyBox();
    for (const point of cell) growBox(box, point);
    const center = boxCenter(box);
    const reach = cell.reduce((most, point) => Math.max(most, distance(point, center)), 0);
    const node = nodes.push({ parent, center, radius: reach + leafRadius }) - 1;
    if (cell.length === 1) return;
    const sides = subtract(box.max, box.min);
    const axis = sides.indexOf(Math.max(...sides));
    const sorted = cell.toSorted((a, b) => a[axis] - b[axis]);
    addNode(sorted.slice(0, cell.length >> 1), node);
    addNode(sorted.slice(cell.length >> 1), node);
  }
  addNode(points, -1);
  return nodes;
}
