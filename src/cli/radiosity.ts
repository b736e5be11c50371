import { InvalidArgumentError, Option } from 'commander';
import { availableParallelism } from 'node:os';
import * as v from 'valibot';
import { FigureError } from '../core/errors.js';
import { formatError } from '../core/formats/file-errors.js';
import { parseJson } from '../core/formats/saved-file.js';
import { triple } from '../core/formats/schemas.js';
import { extensionOf } from '../core/formats/archive/unpack.js';
import type { Vec3 } from '../core/geometry/vector.js';
import {
  effectiveOptions,
  HEMICUBE_RANGE,
  PATCH_LAYOUTS,
  QUALITIES,
  SIZE_RANGE,
  SOLVER_OPTIONS,
  SUBDIVISION_RANGE,
  type SolverOptions,
} from '../core/radiosity/options.js';
import { ROOM_PRESETS, type RoomPreset } from '../core/radiosity/scene/preset-names.js';
import { roomPreset } from '../core/radiosity/scene/presets.js';
import { faceMeans } from '../core/radiosity/display/face-means.js';
import { radiosityAt } from '../core/radiosity/display/probing.js';
import { RoomSurface } from '../core/radiosity/display/room-surface.js';
import { readRoom, type RoomFile } from '../core/radiosity/files/read-room.js';
import { writeRoomGlb } from '../core/radiosity/files/room-glb.js';
import { writeSavedRoom, type RoomSettings } from '../core/radiosity/files/saved-room.js';
import { SceneVariants, type PreparedScene } from '../core/radiosity/prepare.js';
import {
  LAMPS_SYNTAX,
  LIGHTING_MODES,
  parseLamps,
  parseSky,
  parseSun,
  SKY_SYNTAX,
  SUN_SYNTAX,
} from '../core/radiosity/scene/light-settings.js';
import { EDITS_SYNTAX, parseEdits } from '../core/radiosity/scene/material-edits.js';
import { turnedWarning } from '../core/radiosity/scene/up-axis.js';
import { surveyScene } from '../core/radiosity/survey/survey.js';
import type { Rgb } from '../core/radiosity/scene/scene.js';
import { savedProgressOf } from '../core/radiosity/files/saved-progress.js';
import { holdSolver, RadiosityService, type HeldRun } from '../core/radiosity/service.js';
import { createSolver } from '../core/radiosity/solve.js';
import type { SolverStatus } from '../core/radiosity/solver.js';
import type { ResultOf } from '../core/threads/handle.js';
import type { Progress, Work } from '../core/work.js';
import {
  finishWithProgress,
  numberBetween,
  ProgressLine,
  report,
  Stopwatch,
  subcommand,
  type CommonOptions,
} from './command.js';
import { readInputFile, sourceAt } from './files.js';
import { outputPath, writeAtomically, type OutputData } from './output.js';
import { threadsOf } from './threads.js';

interface RadiosityOptions extends CommonOptions, SolverOptions, RoomSettings {
  preset?: RoomPreset;
  output?: string;
  probes?: string;
  formFactors?: string;
  stopAfter?: number;
  threads?: number;
}

interface Solved extends ResultOf<HeldRun['result']> {
  status: SolverStatus;
  size: number;
  table?: Blob;
  warnings: string[];
}

interface Probes {
  name: string;
  places: { position: Vec3; normal: Vec3 }[];
}

const SCENE_OPTIONS = ['lighting', 'sun', 'sky', 'lamps', 'materials', 'up'] as const;
const KNOBS = SOLVER_OPTIONS.filter((name) => name !== 'quality');
/** A third of the work is one thread's alone, and each holds its own BVH, so more gain little. */
const DEFAULT_THREADS = Math.min(4, availableParallelism());
/** A probe farther than this share of the scene's diagonal from any surface is taken for a mistake. */
const PROBE_REACH = 0.01;

/** As text, each face gets a line, unless there are more than anyone would read. */
const MOST_FACES_AS_TEXT = 1000;

const vector = triple(v.pipe(v.number(), v.finite()));
const probesSchema = v.object({ probes: v.array(v.object({ position: vector, normal: vector })) });

async function readProbes(path: string): Promise<Probes> {
  const file = await readInputFile(path);
  const { success, output, issues } = v.safeParse(probesSchema, parseJson(file));
  if (success) return { name: file.name, places: output.probes };
  throw formatError(
    file.name,
    `${v.getDotPath(issues[0]) ?? 'the content'} is not valid. Expected {"probes": [{"position": [x, y, z], "normal": [x, y, z]}, …]}.`,
  );
}

function probe({ name, places }: Probes, task: Task, { solution, size }: Solved): { radiosity: Rgb }[] {
  const surface = new RoomSurface(solution.mesh);
  return places.map(({ position, normal }, index) => {
    const point = surface.nearest(position, normal);
    if (point && point.distance <= PROBE_REACH * size)
      return { radiosity: radiosityAt(point, task, solution.lighting) };
    throw new FigureError(
      'geometry',
      `${name}: probe ${index}, at ${position.join(' ')}, lies on no face whose front faces along its normal.`,
    );
  });
}

async function readScene(path: string | undefined, preset: RoomPreset | undefined): Promise<RoomFile> {
  if (path !== undefined && !preset) return readRoom(await sourceAt(path));
  if (path === undefined && preset)
    return { name: preset, scene: roomPreset(preset), settings: {}, warnings: [] };
  throw new FigureError('attribute', 'Give either a scene file or --preset.');
}

/** What is to be lit, and how. A file's own settings hold, unless others are asked for. */
interface Task extends PreparedScene {
  file: RoomFile;
  options: SolverOptions;
  settings: RoomSettings;
}

function* prepare(file: RoomFile, asked: RadiosityOptions): Work<Task> {
  const options = effectiveOptions({ ...file.saved?.options, ...asked });
  if (options.quality !== 'textbook' && KNOBS.some((knob) => asked[knob] !== undefined)) {
    throw new FigureError('attribute', 'The options for the hemicube and the mesh need --quality textbook.');
  }
  const given = SCENE_OPTIONS.filter((name) => asked[name] !== undefined).map((name) => [name, asked[name]]);
  const settings: RoomSettings = { ...file.settings, ...Object.fromEntries(given) };
  const variants = new SceneVariants(file, yield* surveyScene(file.scene, settings.up ?? 'y'));
  const prepared = variants.prepare({ ...settings, quality: options.quality });
  const isTurned = !file.saved && !asked.up && settings.up === 'z';
  const warnings = [...file.warnings, ...(isTurned ? [turnedWarning(file.name)] : []), ...prepared.warnings];
  return { ...prepared, file, options, settings, warnings };
}

const withThreads = threadsOf('radiosity', () => new RadiosityService(createSolver));

/** A saved room goes on where it stopped, unless it is asked for with other options. */
function solve(
  task: Task,
  { stopAfter = Infinity, threads = DEFAULT_THREADS, formFactors }: RadiosityOptions,
): Promise<Solved> {
  const { file, scene, options, materials, lights } = task;
  const { saved } = file;
  const goesOn =
    saved?.scene === scene &&
    JSON.stringify([options, materials, lights]) ===
      JSON.stringify([saved.options, saved.materials, saved.lights]) &&
    saved.state.history.length <= stopAfter;
  const line = new ProgressLine();
  const context = { progress: (progress: Progress) => line.show(progress) };
  return withThreads(threads, async (workers) => {
    const { signal } = new AbortController();
    const solver = holdSolver(workers.several(), signal, task);
    const { warnings, size } = await solver.run(context, 'describe');
    const run = solver.hold(
      signal,
      'start',
      { materials, lights },
      goesOn ? savedProgressOf(saved) : undefined,
    );
    if (goesOn && (await run.run(context, 'runUntil', 0)).shots !== saved.state.history.length)
      warnings.push(`${file.name} was saved with another mesh, so its light was computed afresh.`);
    const status = await run.run(context, 'runUntil', stopAfter);
    const table = formFactors === undefined ? undefined : await run.run(context, 'formFactors');
    return { ...(await run.run(context, 'result')), status, size, table, warnings };
  }).finally(() => line.clear());
}

function outputOf(path: string, task: Task, { solution, state, status }: Solved): OutputData {
  const room = { ...task, solution, state, isFinished: status.phase === 'done' };
  return extensionOf(path) === 'glb'
    ? writeRoomGlb(room, task.settings)
    : writeSavedRoom(room, task.settings);
}

/** An option parser for text that an attribute of the same name takes. */
const textLike =
  (parse: (text: string) => unknown, syntax: string) =>
  (text: string): string => {
    if (!text.trim() || parse(text)) return text.trim();
    throw new InvalidArgumentError(`Expected ${syntax}.`);
  };

async function radiosity(path: string | undefined, options: RadiosityOptions): Promise<void> {
  const { output, formFactors } = options;
  const stopwatch = new Stopwatch();
  const probes = options.probes === undefined ? undefined : await readProbes(options.probes);
  const file = await stopwatch.time('read', () => readScene(path, options.preset));
  const task = await stopwatch.time('survey', () => finishWithProgress(prepare(file, options)));
  const solved = await stopwatch.time('solve', () => solve(task, options));
  // Files are written first, so that a misplaced probe does not cost a long solve.
  if (output !== undefined) await writeAtomically(output, outputOf(output, task, solved));
  if (formFactors !== undefined) await writeAtomically(formFactors, solved.table!.stream());
  const faces = faceMeans(task, solved.solution, solved.areas).slice(0, file.scene.faces.ends.length);
  report(
    {
      patches: solved.patches,
      elements: solved.solution.mesh.faces.length,
      shots: solved.status.shots,
      unshot: solved.status.unshot,
      faces: options.json
        ? faces
        : faces.length <= MOST_FACES_AS_TEXT
          ? faces.map(({ radiosity }) => radiosity)
          : undefined,
      probes: probes ? probe(probes, task, solved) : [],
      warnings: [...task.warnings, ...solved.warnings],
      ms: stopwatch.ms,
    },
    options,
  );
}

const integerIn = ({ min, max }: { min: number; max: number }): ((text: string) => number) =>
  numberBetween(min, max, { integer: true });
const size = numberBetween(SIZE_RANGE.min, SIZE_RANGE.max);

export const radiosityCommand = subcommand('radiosity', 'light a room by progressive radiosity')
  .argument('[scene]', 'a model in any mesh format, or a room that was saved as JSON')
  .addOption(new Option('--preset <name>', 'a built-in scene instead of a file').choices(ROOM_PRESETS))
  .option(
    '-o, --output <file>',
    'write the lit room as .json, for <radiosity-viewer>, or as .glb',
    outputPath('.json', '.glb'),
  )
  .addOption(new Option('--quality <quality>', 'how it is solved (default: standard)').choices(QUALITIES))
  .addOption(
    new Option('--lighting <mode>', 'with file, add no light and keep the sides (default: auto)').choices(
      LIGHTING_MODES,
    ),
  )
  .option(
    '--sun <angles>',
    'a sun: "AZIMUTH ALTITUDE [STRENGTH]", in degrees',
    textLike(parseSun, SUN_SYNTAX),
  )
  .option('--sky <radiance>', 'a uniform sky: "R G B"', textLike(parseSky, SKY_SYNTAX))
  .option('--lamps <list>', 'point lights: "X Y Z R G B; …"', textLike(parseLamps, LAMPS_SYNTAX))
  .option(
    '--materials <edits>',
    'such as "red Kd 0.1 0.2 0.7; lamp Ke 20 20 20"',
    textLike(parseEdits, EDITS_SYNTAX),
  )
  .addOption(new Option('--up <axis>', 'the axis that points up (default: y)').choices(['y', 'z']))
  .option('--probes <file.json>', 'report the radiosity at {"probes": [{"position", "normal"}, …]}')
  .option('--form-factors <file.csv>', 'write the form factors from patch to patch', outputPath('.csv', ''))
  .option('--stop-after <shots>', 'stop early', integerIn({ min: 0, max: 1e9 }))
  .option('--threads <count>', 'default: one per core up to 4', integerIn({ min: 1, max: 64 }))
  .option('--hemicube <cells>', 'for textbook: cells along the top', integerIn(HEMICUBE_RANGE))
  .addOption(
    new Option('--patches <layout>', 'for textbook: with faces, each face is one patch').choices(
      PATCH_LAYOUTS,
    ),
  )
  .option('--patch-size <length>', "for textbook: a patch's longest side", size)
  .option('--element-size <length>', "for textbook: an element's longest side", size)
  .option(
    '--subdivisions <count>',
    "for textbook: how often an element's sides may be halved",
    integerIn(SUBDIVISION_RANGE),
  )
  .option('--normalize-form-factors', "for textbook: divide by the sum of all the cells' weights")
  .action(radiosity);
