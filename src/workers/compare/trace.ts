import type { Where } from '../../core/checking/verdict.js';
import { FigureError } from '../../core/errors.js';
import { openSource } from '../../core/formats/archive/unpack.js';
import type { Grid } from '../../core/geometry/grid.js';
import { addScaled, vectorAt } from '../../core/geometry/vector.js';
import {
  checkTracedPicture,
  type PictureKind,
  type TraceVerdict,
} from '../../core/heightfield/check/check-trace.js';
import { readTracedPicture, type Picture } from '../../core/heightfield/check/picture.js';
import type { RenderSettings } from '../../core/heightfield/render/render-settings.js';
import type { Scene } from '../../core/heightfield/scene/scene.js';
import { plainVerdict, type CheckInput, type Comparer, type Inspection } from './comparer.js';
import { swatches } from './drawing.js';

interface TracedWorld {
  /** Undefined for a landscape that is a function. */
  grid: Grid | undefined;
  scene: Scene;
  settings: RenderSettings;
}

/** What the element's ray inspector takes. */
export type TracedPixel = [settings: RenderSettings, column: number, row: number];

const KIND_NAMES: Record<PictureKind, string> = { image: 'a shaded image', depth: 'depths' };

/** A picture in colour is shaded. A grey one may hold either, and is likelier to hold depths if it is finer than bytes. */
function kindsOf({ values, step }: Picture): PictureKind[] {
  if (!values.every((value, at) => Object.is(value, values[at - (at % 3)]))) return ['image'];
  return step < 1 / 255 ? ['depth', 'image'] : ['image', 'depth'];
}

export async function compareTrace(
  { grid, scene, settings: ofFigure }: TracedWorld,
  { source, given, cameraFor }: CheckInput,
): Promise<Comparer> {
  if (!grid)
    throw new FigureError(
      'unsupported',
      'This preset has no grid of heights for a program to read. Choose another.',
    );
  const { file } = await openSource(source, ['png', 'ppm', 'pgm', 'pfm']);
  const picture = readTracedPicture(file);
  const { width, height } = picture;
  const size = { width, height };
  // An automatic exaggeration is the figure's own doing, of which the checked program knows nothing.
  const exaggeration = given.exaggeration === 'auto' ? 1 : given.exaggeration;
  const settings = { ...ofFigure, ...(await cameraFor(size)), ...size, exaggeration };

  const kinds = given.compareAs ? [given.compareAs as PictureKind] : kindsOf(picture);
  const check = (kind: PictureKind): TraceVerdict & { kind: PictureKind } => ({
    ...checkTracedPicture(grid, scene, settings, kind, picture),
    kind,
  });
  const first = check(kinds[0]);
  const canBeShaded = settings.sun[1] > 0 || !!scene.lights?.length;
  const second = first.ok || kinds.length === 1 || !canBeShaded ? undefined : check(kinds[1]);
  const verdict = second?.ok ? second : first;
  const assumed =
    kinds.length > 1 ? [`The picture is grey, and was read as ${KIND_NAMES[verdict.kind]}.`] : [];

  function inspect({ pixel }: Where): Inspection | undefined {
    if (!pixel) return undefined;
    const [column, row] = pixel;
    const [yours, ours] = verdict.values.map((values) =>
      vectorAt(values, row * width + column).slice(0, verdict.kind === 'depth' ? 1 : 3),
    );
    return {
      title: `Pixel ${column}, ${row}`,
      point: [(column + 0.5 - width / 2) / height, 0.5 - (row + 0.5) / height, 0],
      rows: [{ name: verdict.kind === 'depth' ? 'depth' : 'red, green and blue', yours, ours }],
      forElement: [settings, column, row] satisfies TracedPixel,
    };
  }

  return {
    summary: () => ({
      name: file.name,
      verdict: plainVerdict(verdict, ...assumed),
      origin: [0, 0, 0],
      box: { min: [-width / height / 2, -0.5, 0], max: [width / height / 2, 0.5, 0] },
      size,
      isFlat: true,
      hint: 'Click a pixel for both its values, and to follow our ray through it.',
    }),
    show: (where) => ({
      drawings: {
        yours: { image: verdict.yours },
        ours: { image: verdict.ours },
        difference: { image: verdict.difference },
      },
      // The colours of the checker's own picture of the difference.
      legends: [swatches({ same: [0, 0, 0], different: [0.6, 0.6, 0.6], 'at fault': [1, 0, 0] })],
      inspection: where && inspect(where),
    }),
    pick({ origin, direction }) {
      const [x, y] = addScaled(origin, direction, -origin[2] / direction[2]);
      const [column, row] = [Math.floor(x * height + width / 2), Math.floor((0.5 - y) * height)];
      return column >= 0 && column < width && row >= 0 && row < height ? { pixel: [column, row] } : undefined;
    },
  };
}
