import { add, vectorAt, type Vec3 } from '../../geometry/vector.js';
import { ViewCriteria, type Goal } from '../criteria.js';
import type { VertexHierarchy } from '../hierarchy.js';
import type { ComparedCut } from './compare-faces.js';
import type { Lineage } from './lineage.js';
import { LooseCriteria } from './loose-criteria.js';

/** What the three checks of a valid cut share. They ask whether its detail suits the view. */
export interface Detail {
  hierarchy: VertexHierarchy;
  lineage: Lineage;
  cut: ComparedCut;
  goal: Goal;
  ours: ViewCriteria;
  loose: LooseCriteria;
  /** The nodes that have children. */
  inner: number[];
}

export function detailOf(lineage: Lineage, cut: ComparedCut, goal: Goal): Detail {
  const { hierarchy } = lineage;
  const [ours, loose] = [new ViewCriteria(hierarchy, goal), new LooseCriteria(lineage, goal)];
  const inner = [...cut.isSplit.keys()].slice(hierarchy.leafCount);
  return { hierarchy, lineage, cut, goal, ours, loose, inner };
}

/** A node's position in the file's coordinates. */
export const pointOf = ({ positions, origin }: VertexHierarchy, node: number): Vec3 =>
  add(vectorAt(positions, node), origin);
