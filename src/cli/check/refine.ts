import { InvalidArgumentError, Option } from 'commander';
import { readPrintedMesh } from '../../core/checking/printed-mesh.js';
import { formatError } from '../../core/formats/file-errors.js';
import { readMesh } from '../../core/formats/read-mesh.js';
import { CAMERA_SYNTAX, parseCamera } from '../../core/geometry/camera/camera-text.js';
import type { Camera, Size } from '../../core/geometry/camera.js';
import { translateCamera, UP_VECTORS, type UpAxis } from '../../core/geometry/camera/framing.js';
import { scale } from '../../core/geometry/vector.js';
import { buildVertexHierarchy } from '../../core/refine/build-hierarchy.js';
import { checkRefinement } from '../../core/refine/check/check-refinement.js';
import { CRITERIA, type CriterionName } from '../../core/refine/criteria.js';
import {
  finishWithProgress,
  numberBetween,
  parserOf,
  parseSize,
  subcommand,
  type CommonOptions,
} from '../command.js';
import { sourceAt } from '../files.js';
import { printVerdict } from './print-verdict.js';

interface Options extends CommonOptions {
  mesh: string;
  camera: Omit<Camera, 'up'>;
  up: UpAxis;
  size: Size;
  pixelError: number;
  criteria?: CriterionName[];
}

function parseCriteria(text: string): CriterionName[] {
  const words = new Set(text.toLowerCase().match(/[^\s,]+/g));
  const criteria = CRITERIA.filter((name) => words.has(name));
  if (criteria.length === words.size || (words.size === 1 && words.has('none'))) return criteria;
  throw new InvalidArgumentError(`Expected any of ${CRITERIA.join(', ')}, or none.`);
}

async function run(path: string, options: Options): Promise<void> {
  const { camera, up, size, pixelError, criteria } = options;
  const result = await readPrintedMesh(await sourceAt(options.mesh));
  const { name, mesh, contractions } = await readMesh(await sourceAt(path), { materials: false });
  if (!contractions?.count)
    throw formatError(name, 'it has no contractions. Give the MMF file that your program read.');
  const hierarchy = finishWithProgress(buildVertexHierarchy(mesh, contractions, name));
  const view = translateCamera({ ...camera, up: UP_VECTORS[up], ...size }, scale(hierarchy.origin, -1));
  printVerdict(checkRefinement(hierarchy, { view, pixelError, criteria }, result), options);
}

export const checkRefineCommand = subcommand('refine', 'check a mesh that was refined for one view')
  .argument('<mmf>', 'the model with its contractions')
  .requiredOption('--mesh <file>', 'the refined mesh')
  .requiredOption('--camera <numbers>', '"ex ey ez tx ty tz [fov]"', parserOf(CAMERA_SYNTAX, parseCamera))
  .requiredOption('--size <WxH>', 'of the picture', parseSize)
  .addOption(new Option('--up <axis>', "the camera's upward axis").choices(['y', 'z']).default('y'))
  .option('--pixel-error <pixels>', 'the tolerance on screen', numberBetween(0, 10_000), 1)
  .option(
    '--criteria <names>',
    `the tests that stop a split (default: "${CRITERIA.join(' ')}")`,
    parseCriteria,
  )
  .action(run);
