import { writeObj, writeOff } from '../core/formats/mesh/write/mesh-writers.js';
import { readMesh } from '../core/formats/read-mesh.js';
import { triangleCount } from '../core/geometry/mesh.js';
import { PRIMITIVES } from '../core/geometry/shapes/primitives.js';
import { matchSolids, type Morph } from '../core/morph/match.js';
import { MAX_MORPH_TRIANGLES, MorphTooLarge } from '../core/morph/matches.js';
import { isPrimitiveName, PRIMITIVE_NAMES } from '../core/geometry/shapes/primitive-names.js';
import { simplifyPair } from '../core/morph/size.js';
import { makeSolid, type Solid } from '../core/morph/solid.js';
import { morphAt } from '../core/morph/tables.js';
import { reduceMesh } from '../core/refine/simplify/reduce.js';
import {
  finishWithProgress,
  numberBetween,
  report,
  Stopwatch,
  subcommand,
  type CommonOptions,
} from './command.js';
import { sourceAt } from './files.js';
import { outputPath, writeAtomically } from './output.js';

interface MorphOptions extends CommonOptions {
  t: number;
  output?: string;
}

export async function solidAt(path: string, stopwatch: Stopwatch): Promise<Solid> {
  const { name, mesh, warnings } = await stopwatch.time('read', async () =>
    isPrimitiveName(path)
      ? { name: path, mesh: PRIMITIVES[path](), warnings: [] }
      : readMesh(await sourceAt(path), { materials: false }),
  );
  const solid = await stopwatch.time('repair', () => finishWithProgress(makeSolid(name, mesh)));
  return { ...solid, warnings: [...warnings, ...solid.warnings] };
}

const quoted = (word: string): string =>
  /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** The result is meant to be exact, so shapes are never simplified unasked. */
function matchExactly(solids: Solid[], paths: string[]): Morph {
  try {
    return finishWithProgress(matchSolids(solids[0], solids[1]));
  } catch (thrown) {
    if (!(thrown instanceof MorphTooLarge)) throw thrown;
  }
  const { faces } = finishWithProgress(simplifyPair(solids, reduceMesh));
  const commands = solids.flatMap((solid, side) =>
    triangleCount(solid) > faces
      ? `cgfigs simplify ${quoted(paths[side])} --faces ${faces} -o ${'ab'[side]}-${faces}.ply`
      : [],
  );
  throw new MorphTooLarge(MAX_MORPH_TRIANGLES, `Morph the result of: ${commands.join(' && ')}`);
}

async function morph(pathA: string, pathB: string, options: MorphOptions): Promise<void> {
  const { output, t } = options;
  const write = /\.obj$/i.test(output ?? '') ? writeObj : writeOff;
  const stopwatch = new Stopwatch();
  const a = await solidAt(pathA, stopwatch);
  const b = await solidAt(pathB, stopwatch);
  const tables = await stopwatch.time('match', () => matchExactly([a, b], [pathA, pathB]));
  if (output !== undefined) {
    await stopwatch.time('write', () =>
      writeAtomically(output, write(morphAt(tables, a.positions, b.positions, t))),
    );
  }
  const triangles = { a: triangleCount(a), b: triangleCount(b), morph: tables.triangles.length / 3 };
  report(
    { triangles, families: tables.counts, warnings: [...a.warnings, ...b.warnings], ms: stopwatch.ms },
    options,
  );
}

export const morphCommand = subcommand('morph', 'match two meshes, and write the shape between them')
  .argument('<a>', `a mesh file, or one of: ${PRIMITIVE_NAMES.join(', ')}`)
  .argument('<b>', 'the same, for the shape at the end')
  .option('--t <t>', 'how far along, from 0 (A) to 1 (B)', numberBetween(0, 1), 0.5)
  .option(
    '-o, --output <file.off>',
    "write (1 − t)A + tB in the files' coordinates, as OFF or OBJ",
    outputPath('.off', '.obj', ''),
  )
  .action(morph);
