import { Option } from 'commander';
import { readMesh } from '../core/formats/read-mesh.js';
import type { Size } from '../core/geometry/camera.js';
import { frameBox, type UpAxis } from '../core/geometry/camera/framing.js';
import { buildVertexHierarchy } from '../core/refine/build-hierarchy.js';
import { measurePaths } from '../core/refine/explain/camera-paths.js';
import {
  COSTS,
  EXPERIMENT_SIZE,
  CAMERA_PATHS,
  measurementsToCsv,
  type Measurements,
} from '../core/refine/explain/measurements.js';
import { simplify } from '../core/refine/simplify.js';
import { MAX_TRIANGLES } from '../core/refine/simplify/sequence.js';
import {
  finishWithProgress,
  numberBetween,
  parseSize,
  report,
  subcommand,
  type CommonOptions,
} from './command.js';
import { sourceAt } from './files.js';
import { outputPath, writeAtomically } from './output.js';

interface RefineOptions extends CommonOptions {
  pixelError: number;
  triangleBudget?: number;
  size: Size;
  up: UpAxis;
  output?: string;
}

function printTable(measurements: Measurements): void {
  const rows = CAMERA_PATHS.map((path) => {
    const { ms, splits, collapses, triangles } = measurements[path];
    return [path, ms.toFixed(3), splits.toFixed(1), collapses.toFixed(1), triangles.toFixed(0)];
  });
  for (const [name, ...cells] of [['path', ...COSTS], ...rows])
    console.log(name.padEnd(7) + cells.map((cell) => cell.padStart(11)).join(''));
}

async function run(path: string, options: RefineOptions): Promise<void> {
  const { pixelError, triangleBudget, size, up, output } = options;
  const { name, mesh, contractions } = await readMesh(await sourceAt(path));
  const sequence = contractions?.count ? contractions : finishWithProgress(simplify(mesh, name));
  const hierarchy = finishWithProgress(buildVertexHierarchy(mesh, sequence, name));
  const view = { ...frameBox(hierarchy.box, size, { up }), ...size };
  const goal = { view, pixelError, triangleBudget };
  const measurements = finishWithProgress(measurePaths(hierarchy, goal));
  if (output !== undefined)
    await writeAtomically(
      output,
      measurementsToCsv(measurements, { model: name, origin: hierarchy.origin, goal }),
    );
  if (options.json) report(measurements, options);
  else printTable(measurements);
}

export const refineCommand = subcommand(
  'refine',
  'measure the mean cost of an update of the active front in a spin, a zoom, a half turn and a rebuild',
)
  .argument('<file>', 'an MMF file, or any mesh, which is then simplified first')
  .option('--pixel-error <pixels>', 'the tolerance on screen; 0 for none', numberBetween(0, 10_000), 1)
  .option(
    '--triangle-budget <count>',
    'the most triangles, for which the tolerance rises',
    numberBetween(100, MAX_TRIANGLES, { integer: true }),
  )
  .addOption(
    new Option('--size <WxH>', 'the picture that the model is framed in')
      .argParser(parseSize)
      .default(EXPERIMENT_SIZE, `${EXPERIMENT_SIZE.width}x${EXPERIMENT_SIZE.height}`),
  )
  .addOption(new Option('--up <axis>', 'the axis of the spin').choices(['y', 'z']).default('y'))
  .option('-o, --output <file.csv>', 'write the table as CSV', outputPath('.csv'))
  .action(run);
