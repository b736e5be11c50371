import type { Grid } from '../../geometry/grid.js';
import type { Vec3 } from '../../geometry/vector.js';
import { seededRandom } from '../../random.js';
import { forEachInSlices } from '../../slices.js';
import { finish, type Work } from '../../work.js';
import { diamondSquare } from './diamond-square.js';
import { gridHeightAt } from '../grid/grid-heights.js';
import type { Rgb } from '../scene/scene.js';
import type { Shape } from '../scene/shapes.js';

const TREES = 2500;
/** The best of so many times more random sites get the trees. More makes denser woods and wider clearings. */
const SITES_PER_TREE = 3;
/** Sites cover this share of the terrain's width, so that no tree hangs over its edge. */
const PLANTED_SHARE = 0.98;
/** A coarse fractal says where the woods are. */
const WOODS = { side: 17, roughness: 0.6, hills: 8 };
const TREES_PER_STEP = 50;

// The trees' sizes and colours only set how they look. Sizes are shares of a tree's height.
const TREE_METERS = { least: 9, range: 8 };
const BARK: Rgb = [0.36, 0.25, 0.16];
/** It starts under the ground, so that it shows no gap on a slope. */
const TRUNK = { sides: 3, radius: 0.05, base: -0.05, tip: 0.6 };
const LOWER_CROWN = { sides: 5, radius: 0.25, base: 0.16, tip: 0.72 };
const UPPER_CROWN = { sides: 5, radius: 0.17, base: 0.48, tip: 1 };

/** To hundredths, so that an exported scene is fit to read. */
const rounded = (vector: Vec3): Vec3 => vector.map((part) => Math.round(100 * part) / 100) as Vec3;

/** Three pyramids without bases: thirteen triangles. */
function conifer([x, y, z]: Vec3, random: () => number): Shape[] {
  const height = TREE_METERS.least + TREE_METERS.range * random();
  const shade = random();
  const needles: Rgb = rounded([0.2 + 0.24 * shade, 0.48 + 0.18 * shade, 0.3 + 0.06 * random()]);
  const pyramid = ({ sides, radius, base, tip }: typeof TRUNK, color: Rgb): Shape[] => {
    const turn = random();
    const corner = (side: number): Vec3 => {
      const angle = (2 * Math.PI * ((side % sides) + turn)) / sides;
      return rounded([
        x + radius * height * Math.cos(angle),
        y + radius * height * Math.sin(angle),
        z + base * height,
      ]);
    };
    const apex = rounded([x, y, z + tip * height]);
    return Array.from({ length: sides }, (_, side) => ({
      type: 'triangle',
      vertices: [corner(side), corner(side + 1), apex],
      color,
      diffuse: 1,
      ambient: 0.9,
    }));
  };
  return [...pyramid(TRUNK, BARK), ...pyramid(LOWER_CROWN, needles), ...pyramid(UPPER_CROWN, needles)];
}

/** Mostly about ¼, but for one site in twenty from 1 to 2, which is enough for a tree to stand alone in a clearing. */
const randomBonus = (random: () => number): number => 0.16 / (random() + 0.03) ** 0.7;

/** Trees that stand on the grid, in woods with clearings between them. */
export function* plantForest(grid: Grid, seed: number): Work<Shape[]> {
  const random = seededRandom(seed);
  const width = (grid.columns - 1) * grid.cellSize[0];
  const heights = finish(diamondSquare({ ...WOODS, seed: seed + 1 }, WOODS.side));
  const cell = width / (WOODS.side - 1);
  const woodedness: Grid = { columns: WOODS.side, rows: WOODS.side, heights, cellSize: [cell, cell] };
  const sites = Array.from({ length: SITES_PER_TREE * TREES }, () => {
    const [x, y] = [0, 1].map(() => PLANTED_SHARE * width * (random() - 0.5));
    return { x, y, score: gridHeightAt(woodedness, x, y) + randomBonus(random) };
  });
  const best = sites.sort((a, b) => b.score - a.score).slice(0, TREES);
  const shapes: Shape[] = [];
  yield* forEachInSlices('plant', best, TREES_PER_STEP, ({ x, y }) =>
    shapes.push(...conifer([x, y, gridHeightAt(grid, x, y)], random)),
  );
  return shapes;
}
