import type { Size, View } from '../../core/geometry/camera.js';
import { toDegrees, toRadians } from '../../core/geometry/vector.js';
import type { PaneName } from '../../workers/compare/comparer.js';
import type { Point, Rectangle } from '../figure/screen-space.js';

export const PANE_TITLES: Record<PaneName, string> = {
  yours: 'Yours',
  ours: 'Ours',
  difference: 'Difference',
};

/** In CSS pixels: between panes, and under each for its title. */
const GAP = 4;
export const TITLE_HEIGHT = 24;

export interface ComparisonPane extends Rectangle {
  name: PaneName;
  /** The largest part of the pane that has the shape of the camera's picture. */
  inner: Rectangle;
}

function grid({ width, height }: Size, aspect: number, columns: number): ComparisonPane[] {
  const names = Object.keys(PANE_TITLES) as PaneName[];
  const rows = Math.ceil(names.length / columns);
  const [across, down] = [(width - GAP) / columns, (height - GAP) / rows];
  const size = { width: Math.max(1, across - GAP), height: Math.max(1, down - TITLE_HEIGHT) };
  const innerHeight = Math.min(size.height, size.width / aspect);
  return names.map((name, at) => {
    const row = Math.floor(at / columns);
    // A short last row is centred.
    const vacant = Math.max(0, (row + 1) * columns - names.length);
    const [x, y] = [GAP + ((at % columns) + vacant / 2) * across, GAP + row * down];
    const inner = {
      x: x + (size.width - innerHeight * aspect) / 2,
      y: y + (size.height - innerHeight) / 2,
      width: innerHeight * aspect,
      height: innerHeight,
    };
    return { name, x, y, ...size, inner };
  });
}

/** Three equal panes, in the row, the square or the column that shows the most. */
export const layOutPanes = (size: Size, aspect: number): ComparisonPane[] =>
  [3, 2, 1]
    .map((columns) => grid(size, aspect, columns))
    .reduce((best, other) => (other[0].inner.height > best[0].inner.height ? other : best));

/** A point that is in none counts as in the first. */
export const paneAt = (panes: ComparisonPane[], { x, y }: Point): ComparisonPane =>
  panes.find((pane) => x >= pane.x && x <= pane.x + pane.width && y >= pane.y && y <= pane.y + pane.height) ??
  panes[0];

/** A view of a pane's inner part, widened to fill the pane. */
export function widenedToPane(view: View, { width, height }: Size): View {
  const slope = (Math.tan(toRadians(view.fov) / 2) * height) / view.height;
  return { ...view, width, height, fov: 2 * toDegrees(Math.atan(slope)) };
}
