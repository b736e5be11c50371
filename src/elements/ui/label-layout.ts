import type { Size } from '../../core/geometry/camera.js';
import { clamp } from '../../core/geometry/vector.js';
import type { Point, Rectangle } from '../figure/screen-space.js';

/** Between a label and its point, and between a label and the picture's edge, in CSS pixels. */
export const GAP = 7;
export const EDGE = 2;

/** Where a label's corner goes: so many of its own sizes, and so many gaps, from its point. */
export const SIDES = [
  { across: -0.5, down: -1, gapAcross: 0, gapDown: -1 },
  { across: 0, down: -0.5, gapAcross: 1, gapDown: 0 },
  { across: -1, down: -0.5, gapAcross: -1, gapDown: 0 },
  { across: -0.5, down: 0, gapAcross: 0, gapDown: 1 },
] as const;

export interface Placement {
  side: (typeof SIDES)[number];
  box: Rectangle;
}

export const overlap = (a: Rectangle, b: Rectangle): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/**
 * Puts each label inside the picture, on the first side of its point where it covers neither that, an obstacle
 * nor an earlier label. An optional label that has no such side is left out.
 */
export function layOutLabels(
  labels: (Point & Size & { isOptional: boolean })[],
  picture: Size,
  obstacles: Rectangle[] = [],
): (Placement | undefined)[] {
  const taken = [...obstacles];
  return labels.map(({ x, y, width, height, isOptional }) => {
    const placements = SIDES.map((side) => ({
      side,
      box: {
        x: clamp(x + side.across * width + side.gapAcross * GAP, EDGE, picture.width - width - EDGE),
        y: clamp(y + side.down * height + side.gapDown * GAP, EDGE, picture.height - height - EDGE),
        width,
        height,
      },
    }));
    const beside = placements.filter(({ box }) => !overlap(box, { x, y, width: 0, height: 0 }));
    const free = beside.find(({ box }) => !taken.some((other) => overlap(box, other)));
    const placement = free ?? (isOptional ? undefined : (beside[0] ?? placements[0]));
    if (placement) taken.push(placement.box);
    return placement;
  });
}
