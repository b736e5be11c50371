import { Option } from 'commander';
import { encode } from 'fast-png';
import { availableParallelism } from 'node:os';
import { CAMERA_SYNTAX, parseCamera, parseNumbers } from '../core/geometry/camera/camera-text.js';
import type { Camera, Size } from '../core/geometry/camera.js';
import { UP_VECTORS } from '../core/geometry/camera/framing.js';
import * as shared from '../core/heightfield/options.js';
import { Film, straightAlpha } from '../core/heightfield/render/film.js';
import type { RenderSettings, ShadingOptions } from '../core/heightfield/render/render-settings.js';
import { openingCamera } from '../core/heightfield/view/opening-camera.js';
import { buildScene, type Scene } from '../core/heightfield/scene/scene.js';
import {
  DEFAULT_SUN,
  parseSun,
  placeSun,
  SUN_SYNTAX,
  type Sun,
  type SunAngles,
} from '../core/heightfield/scene/sun.js';
import { TRAVERSALS, type TerrainBounds } from '../core/heightfield/terrain.js';
import { TraceService } from '../core/heightfield/service/trace-service.js';
import { TraceWorkers, workersFor, type RenderInput } from '../core/heightfield/service/trace-workers.js';
import {
  finishWithProgress,
  numberBetween,
  parserOf,
  parseSize,
  ProgressLine,
  report,
  Stopwatch,
  subcommand,
  type CommonOptions,
} from './command.js';
import { outputPath, writeAtomically } from './output.js';
import { threadsOf } from './threads.js';
import { readTraceInput, type InputOptions } from './trace-input.js';

export interface TraceOptions
  extends CommonOptions, Omit<ShadingOptions, 'sun' | 'exaggeration'>, InputOptions {
  output?: string;
  size: Size;
  camera?: Omit<Camera, 'up'>;
  sun: Sun;
  exaggeration: number | 'auto';
  show?: 'contours';
  samples: number;
  threads?: number;
}

/** More threads than this gain little, since each has to be sent the grid. */
const MOST_THREADS = 8;
/** Lines are as wide as in a figure of about this many CSS pixels a side, and wider in a larger picture. */
const FIGURE_SIDE = 640;

const withThreads = threadsOf('trace', () => new TraceService());

function pngOf(film: Film): Uint8Array {
  const { width, height, pixels } = straightAlpha(film.resolve());
  return encode({ width, height, data: pixels, channels: 4 });
}

export function settingsOf(
  options: TraceOptions,
  bounds: TerrainBounds,
  scene: Scene,
  sun: SunAngles,
): RenderSettings {
  const { size, traversal, pixelError, colorBy, normals, sides } = options;
  const exaggeration =
    options.exaggeration === 'auto' ? shared.autoExaggeration(bounds.box) : options.exaggeration;
  return {
    ...(options.camera ?? openingCamera(bounds, scene, size, { exaggeration })),
    ...{ up: UP_VECTORS.z, ...size, traversal, sun, exaggeration, pixelError, colorBy, normals, sides },
    contourInterval: options.show && shared.contourInterval(bounds.box),
    lineScale: Math.max(1, Math.sqrt(size.width * size.height) / FIGURE_SIDE),
  };
}

async function trace(path: string | undefined, options: TraceOptions): Promise<void> {
  const stopwatch = new Stopwatch();
  const input = await stopwatch.time('read', () => readTraceInput(path, options));
  const { terrain, drape, overlay, warnings } = input;
  const grid = 'grid' in terrain ? terrain.grid : undefined;
  const sun = placeSun(options.sun, input.globe, grid?.cellSize);
  const scene = await stopwatch.time('build', () => finishWithProgress(buildScene(input.scene)));
  const threads = options.threads ?? Math.min(availableParallelism(), MOST_THREADS, workersFor(terrain));
  const film = new Film(options.size);
  const line = new ProgressLine();

  const settings = await withThreads(threads, async (pool) => {
    const workers = new TraceWorkers(pool);
    const { signal } = new AbortController();
    const copies = workers.holdTerrain(signal, terrain, threads);
    await stopwatch.time('build', () => Promise.all(copies.map((copy) => copy.make({}))));
    const picture: RenderInput = {
      terrain: copies,
      scene: workers.holdScene(signal, scene),
      drape: drape && workers.holdDrape(signal, drape),
      overlay: overlay && workers.holdOverlay(signal, overlay, copies),
      settings: settingsOf(options, await workers.first.run({}, 'bounds', copies[0]), scene, sun.onGrid),
    };
    const onStrip = (fraction: number): void => line.show({ phase: 'render', fraction });
    await stopwatch.time('render', () =>
      workers.render(picture, film, options.samples, { isUrgent: true, onStrip }),
    );
    return picture.settings;
  }).finally(() => line.clear());

  if (options.output !== undefined) await writeAtomically(options.output, pngOf(film));
  const { rays, hits, steps } = film.counts;
  report(
    {
      columns: grid?.columns,
      rows: grid?.rows,
      assumed: shared.describeAssumed(input.assumed, options),
      warnings: warnings.length > 0 ? warnings : undefined,
      sun: scene.lights?.length ? undefined : { azimuth: sun.azimuth, altitude: sun.altitude },
      exaggeration: settings.exaggeration,
      contourInterval: settings.contourInterval,
      rays,
      hits,
      stepsPerRay: steps / rays,
      threads,
      ms: stopwatch.ms,
    },
    options,
  );
}

const numbersParser = (
  syntax: string,
  areValid: (numbers: number[]) => boolean,
): ((text: string) => number[]) =>
  parserOf(syntax, (text) => {
    const numbers = parseNumbers(text);
    return numbers && areValid(numbers) ? numbers : undefined;
  });

function ranged(
  flags: string,
  description: string,
  range: Record<'default' | 'min' | 'max', number>,
  integer = false,
): Option {
  return new Option(flags, description)
    .argParser(numberBetween(range.min, range.max, { integer }))
    .default(range.default);
}

const { RANGES } = shared;

export const traceCommand = subcommand('trace', 'ray-trace a terrain')
  .argument('[file]', 'an elevation file, which may be gzipped or zipped')
  .addOption(new Option('--preset <name>', 'a built-in terrain, in place of a file').choices(shared.PRESETS))
  .option('-o, --output <file.png>', 'write the picture', outputPath('.png'))
  .option('--drape <file>', 'a picture to lay over the ground: GeoTIFF, PNG, JPEG or WebP')
  .option('--overlay <file>', 'lines and points to draw on it: GPX, KML or GeoJSON')
  .option('--scene <file.json>', 'lights and objects')
  .addOption(
    new Option('--traversal <method>', 'how rays find the terrain').choices(TRAVERSALS).default('mipmap'),
  )
  .addOption(
    new Option('--size <WxH>', 'of the picture')
      .argParser(parseSize)
      .default({ width: 512, height: 512 }, '512x512'),
  )
  .option(
    '--camera <numbers>',
    '"ex ey ez tx ty tz [fov]", in metres from the centre',
    parserOf(CAMERA_SYNTAX, parseCamera),
  )
  .addOption(
    new Option(
      '--sun <angles or time>',
      '"AZIMUTH ALTITUDE" in degrees, or a time such as 2026-06-21T19:30-07:00',
    )
      .argParser(parserOf(SUN_SYNTAX, parseSun))
      .default(DEFAULT_SUN, DEFAULT_SUN.join(' ')),
  )
  .addOption(ranged('--samples <count>', 'rays from the eye per pixel', RANGES.samples, true))
  .option(
    '--threads <count>',
    'default: one per core up to 8, and fewer for very large grids',
    numberBetween(1, 64, { integer: true }),
  )
  .option(
    '--exaggeration <factor>',
    'stretches all heights: a number, or auto',
    parserOf(shared.EXAGGERATION_SYNTAX, shared.parseExaggeration),
    RANGES.exaggeration.default,
  )
  .addOption(new Option('--show <overlay>', 'lines of equal height').choices(['contours']))
  .addOption(new Option('--color-by <quantity>', "the terrain's colours").choices(shared.COLORINGS))
  .addOption(new Option('--normals <kind>', 'for shading').choices(['smooth', 'patch']))
  .addOption(new Option('--sides <kind>', 'a block or a sheet').choices(['walls', 'open']))
  .option(
    '--cell-size <metres>',
    'the ground between samples: "SIZE" or "EAST NORTH"',
    numbersParser(shared.CELL_SIZE_SYNTAX, shared.isCellSize),
  )
  .option(
    '--height-range <metres>',
    '"LOWEST HIGHEST": rescales the heights',
    numbersParser(shared.HEIGHT_RANGE_SYNTAX, shared.isHeightRange),
  )
  .addOption(ranged('--pixel-error <pixels>', "the length of QAEB's stride", RANGES.pixelError))
  .addOption(ranged('--seed <number>', 'of a fractal preset', RANGES.seed, true))
  .addOption(ranged('--roughness <share>', 'of a fractal preset', RANGES.roughness))
  .addOption(ranged('--resolution <samples>', 'along a side of the preset fractal', RANGES.resolution, true))
  .action(trace);
