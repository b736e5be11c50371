/** The ways in which right programs differ, and the classic mistakes in placing the terrain, the rays and the sun. */
import type { Grid } from '../../geometry/grid.js';
import { normalize, subtract, toDegrees, toRadians } from '../../geometry/vector.js';
import { sunDirection } from '../render/lighting.js';
import type { RenderSettings } from '../render/render-settings.js';
import type { SunAngles } from '../scene/sun.js';
import type { Mistake } from './fit.js';
import type { Layout, Setup } from './g-buffer.js';
import { SURFACES, type Surface } from './plain-tracer.js';

export interface Variant {
  layout: Layout;
  assumptions: string[];
}

/** Makes what differs from a right program. It is a function, since some copy the grid. */
type Change = () => Partial<Layout>;

export interface LayoutMistake extends Mistake {
  change: Change;
}

const SURFACE_NAMES: Record<Surface, string> = {
  bilinear: 'Cells are bilinear patches.',
  'northwest-southeast': 'Cells are two triangles, cut from north-west to south-east.',
  'northeast-southwest': 'Cells are two triangles, cut from north-east to south-west.',
};

const SAMPLE_POINTS: [samplePoint: Layout['samplePoint'], assumptions: string[]][] = [
  [(column, row) => [column + 0.5, row + 0.5], []],
  [(column, row) => [column, row], ['Rays pass through the top left corners of pixels.']],
  [(column, row) => [column, row + 1], ['Rays pass through the bottom left corners of pixels.']],
  [
    (column, row, { width, height }) => [
      (column * width) / (width - 1 || 1),
      (row * height) / (height - 1 || 1),
    ],
    ['The outermost rays pass along the edges of the picture.'],
  ],
];

/** Those with rays through the centres of pixels come first, one for each surface. */
export const rightVariants = (grid: Grid): Variant[] =>
  SAMPLE_POINTS.flatMap(([samplePoint, assumptions]) =>
    SURFACES.map((surface) => ({
      layout: { grid, surface, center: [0, 0], samplePoint },
      assumptions: [SURFACE_NAMES[surface], ...assumptions],
    })),
  );

const mistake = (code: string, message: string, ...changes: Change[]): LayoutMistake[] =>
  changes.map((change) => ({ code, message, change }));

function gridMistakes(grid: Grid): LayoutMistake[] {
  const { columns, rows, heights, cellSize } = grid;
  const [east, south] = [columns - 1, rows - 1];
  const reordered =
    (index: (column: number, row: number) => number): Change =>
    () => ({
      grid: {
        ...grid,
        heights: heights.map((_, at) => heights[index(at % columns, Math.floor(at / columns))]),
      },
    });
  return [
    ...[-1, 1].flatMap((x) =>
      [-1, 1].flatMap((y) =>
        mistake(
          'half-cell',
          `The terrain lies half a cell to the ${y > 0 ? 'north' : 'south'}-${x > 0 ? 'east' : 'west'}. Samples stand at the corners of cells, and n samples span n − 1 cells.`,
          () => ({ center: [(x * cellSize[0]) / 2, (y * cellSize[1]) / 2] }),
        ),
      ),
    ),
    ...mistake(
      'cell-count',
      'The cells are slightly too small. With n samples along a side, a cell is the side ÷ (n − 1), and not ÷ n.',
      ...[-1, 1].map((y): Change => () => {
        const size: Grid['cellSize'] = [(cellSize[0] * east) / columns, (cellSize[1] * south) / rows];
        return { grid: { ...grid, cellSize: size }, center: [-size[0] / 2, (y * size[1]) / 2] };
      }),
    ),
    ...mistake(
      'flipped-rows',
      'North and south are exchanged: the rows of heights are taken in the wrong order.',
      reordered((column, row) => (south - row) * columns + column),
    ),
    ...mistake(
      'flipped-columns',
      'East and west are exchanged: each row of heights is taken backwards.',
      reordered((column, row) => row * columns + east - column),
    ),
    ...mistake(
      'transposed',
      'The rows and the columns of heights are exchanged. A sample is at row × columns + column.',
      reordered((column, row) => column * rows + row),
      reordered((column, row) => (east - column) * rows + south - row),
    ),
  ];
}

function cameraMistakes({ eye, target, width, height, fov }: RenderSettings): LayoutMistake[] {
  const zoomed =
    (across: number, down: number): Change =>
    () => ({
      samplePoint: (column, row) => [
        width / 2 + across * (column + 0.5 - width / 2),
        height / 2 + down * (row + 0.5 - height / 2),
      ],
    });
  const doubled = Math.tan(toRadians(fov)) / Math.tan(toRadians(fov) / 2);
  const [forwardX, forwardY] = normalize(subtract(target, eye));
  const rightLength = Math.hypot(forwardX, forwardY);
  return [
    ...mistake(
      'upside-down',
      'The picture is upside down. A PNG or a PPM starts with its top row, and a PFM with its bottom row.',
      zoomed(1, -1),
    ),
    ...mistake('mirrored', 'The picture is mirrored. The camera’s right is forward × up.', zoomed(-1, 1)),
    ...mistake(
      'full-angle',
      'The view is too wide. Half the picture’s height is the tangent of half the field of view.',
      zoomed(doubled, doubled),
    ),
    ...mistake(
      'horizontal-fov',
      'The field of view spans the width, and it should span the height.',
      zoomed(height / width, height / width),
    ),
    ...mistake(
      'aspect-ratio',
      'Pixels are not square: the width and the height span the same angle.',
      zoomed(height / width, 1),
    ),
    ...mistake(
      'basis-not-unit',
      'The view is too narrow. The camera’s right, forward × up, must be normalised.',
      zoomed(rightLength, rightLength),
      zoomed(rightLength, 1),
    ),
  ];
}

function sunMistakes([azimuth, altitude]: SunAngles): LayoutMistake[] {
  const sunAt =
    (...angles: SunAngles): Change =>
    () => ({ turnLight: () => sunDirection(angles) });
  return [
    ...mistake(
      'sun-azimuth',
      'The sun stands in the wrong quarter. Its azimuth runs clockwise from north, so the way to it is (sin azimuth · cos altitude, cos azimuth · cos altitude, sin altitude).',
      ...[90 - azimuth, -azimuth, 180 - azimuth, 180 + azimuth].map((other) => sunAt(other, altitude)),
    ),
    ...mistake(
      'sun-degrees',
      'The sun’s angles are in degrees, and are taken as radians.',
      sunAt(toDegrees(azimuth), toDegrees(altitude)),
    ),
  ];
}

export const layoutMistakes = ({ grid, scene, settings }: Setup, isShaded: boolean): LayoutMistake[] => [
  ...gridMistakes(grid),
  ...cameraMistakes(settings),
  ...(isShaded && !scene.lights?.length ? sunMistakes(settings.sun) : []),
];
