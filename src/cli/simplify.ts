import { extname } from 'node:path';
import { FigureError } from '../core/errors.js';
import { writeObj } from '../core/formats/mesh/write/mesh-writers.js';
import { writeModelGlb } from '../core/formats/mesh/write/model-glb.js';
import { writePly } from '../core/formats/mesh/write/ply-writer.js';
import { checkMmfSize } from '../core/formats/mmf/mmf-size.js';
import { writeMmf } from '../core/formats/mmf/mmf-writer.js';
import { readMesh } from '../core/formats/read-mesh.js';
import { triangleCount, vertexCount, type Mesh } from '../core/geometry/mesh.js';
import { LIMITS } from '../core/limits.js';
import { reduceMesh } from '../core/refine/simplify/reduce.js';
import { simplify } from '../core/refine/simplify.js';
import { faceLists } from '../core/refine/simplify/replay.js';
import { checkRefinable, type Sequence } from '../core/refine/simplify/sequence.js';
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

interface SimplifyOptions extends CommonOptions {
  faces?: number;
  output?: string;
}

interface ModelFormat {
  write(mesh: Mesh): (string | Uint8Array)[];
  /** The most that a reader takes, and the most that a vertex and a face can need. */
  limit: number;
  vertexBytes: number;
  faceBytes: number;
  keepsTextures?: boolean;
}

const MODEL_FORMATS: Record<string, ModelFormat> = {
  '.glb': {
    write: (mesh) => [writeModelGlb(mesh)],
    limit: LIMITS.fileBytes,
    vertexBytes: 0,
    faceBytes: 150,
    keepsTextures: true,
  },
  '.ply': { write: (mesh) => [writePly(mesh)], limit: LIMITS.fileBytes, vertexBytes: 39, faceBytes: 16 },
  '.obj': { write: (mesh) => [...writeObj(mesh)], limit: LIMITS.textBytes, vertexBytes: 90, faceBytes: 29 },
};

/** The count of faces that we suggest aims at this share of the limit, which leaves room for rounding it. */
const SUGGESTED_SHARE = 0.9;

function checkSize(path: string, { limit }: ModelFormat, bytes: number, faces: number): void {
  if (bytes <= limit) return;
  const fitting = Number(((SUGGESTED_SHARE * faces * limit) / bytes).toPrecision(2));
  throw new FigureError(
    'limit',
    `${path} could take ${Math.ceil(bytes / 1e6)} MB, and above ${limit / 1e6} MB it cannot be read back. Use --faces ${fitting}, or write a PLY.`,
  );
}

/** Refuses a model that could not be read back, before any work is spent on it. */
function checkModel(path: string, format: ModelFormat, mesh: Mesh, faces: number): void {
  const kept = Math.min(faces, triangleCount(mesh));
  const vertices = Math.min(3 * kept, (vertexCount(mesh) * kept) / triangleCount(mesh));
  checkSize(path, format, vertices * format.vertexBytes + kept * format.faceBytes, kept);
}

function writeModel(path: string, format: ModelFormat, mesh: Mesh): Promise<void> {
  const pieces = format.write(mesh);
  const bytes = pieces.reduce((sum, { length }) => sum + length, 0);
  checkSize(path, format, bytes, triangleCount(mesh));
  return writeAtomically(path, pieces);
}

function writeContractions(path: string, name: string, mesh: Mesh, sequence: Sequence): Promise<void> {
  const lists = finishWithProgress(faceLists(mesh, sequence, name));
  return writeAtomically(path, finishWithProgress(writeMmf(mesh, { ...sequence, ...lists }, name)));
}

async function run(path: string, options: SimplifyOptions): Promise<void> {
  const { faces, output } = options;
  const format = output === undefined ? undefined : MODEL_FORMATS[extname(output).toLowerCase()];
  if (format && faces === undefined)
    simplifyCommand.error(
      `error: say with --faces how many triangles ${output} should have, or write an .mmf.`,
    );
  const stopwatch = new Stopwatch();
  const {
    name,
    mesh: original,
    warnings,
  } = await stopwatch.time('read', async () => readMesh(await sourceAt(path)));
  checkRefinable(name, original);
  if (format) checkModel(output!, format, original, faces!);
  else if (output !== undefined) checkMmfSize(name, original, faces);
  if (output !== undefined && original.cornerUvs && !format?.keepsTextures)
    warnings.push(`${output} has the textures' colours at its vertices only. A .glb keeps the textures.`);

  const mesh =
    faces === undefined
      ? original
      : await stopwatch.time('build', () => finishWithProgress(reduceMesh(original, faces, name)));
  const sequence = format
    ? undefined
    : await stopwatch.time('build', () => finishWithProgress(simplify(mesh, name)));
  if (output !== undefined) {
    await stopwatch.time('write', () =>
      sequence ? writeContractions(output, name, mesh, sequence) : writeModel(output, format!, mesh),
    );
  }
  const counts = {
    vertices: vertexCount(mesh),
    triangles: triangleCount(mesh),
    contractions: sequence?.count,
  };
  report({ ...counts, warnings, ms: stopwatch.ms }, options);
}

export const simplifyCommand = subcommand(
  'simplify',
  'make a smaller model, or an MMF with contractions down to no faces',
)
  .argument('<mesh>', 'PLY, OBJ, STL, OFF, SMF, MMF, glTF or GLB, which may be gzipped or zipped')
  .option(
    '--faces <count>',
    'reduce the model to at most so many triangles',
    numberBetween(4, 1e9, { integer: true }),
  )
  .option(
    '-o, --output <file>',
    'write the smaller model as .glb, .ply or .obj, or the mesh and its contractions as .mmf',
    outputPath('.mmf', ...Object.keys(MODEL_FORMATS)),
  )
  .action(run);
