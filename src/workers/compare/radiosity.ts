/** Tells form factors from radiosities, and checks whichever the file holds. */
import { openResult } from '../../core/checking/result-file.js';
import { FigureError } from '../../core/errors.js';
import { detectMeshFormat } from '../../core/formats/mesh/mesh-formats.js';
import type { InputFile } from '../../core/formats/source.js';
import { checkFormFactors } from '../../core/radiosity/check/check-form-factors.js';
import { checkRadiosityFile } from '../../core/radiosity/check/check-room.js';
import { FacePatches } from '../../core/radiosity/check/face-patches.js';
import { readFormFactors, readRadiosityRows } from '../../core/radiosity/check/printed-results.js';
import { sceneBox, type Scene } from '../../core/radiosity/scene/scene.js';
import { plainVerdict, type CheckInput, type Comparer } from './comparer.js';
import { formFactorComparer } from './radiosity/form-factors.js';
import { PatchScene } from './radiosity/patch-scene.js';
import { radiosityComparer } from './radiosity/radiosities.js';

function attempt<Result>(read: () => Result): Result | FigureError {
  try {
    return read();
  } catch (thrown) {
    if (thrown instanceof FigureError) return thrown;
    throw thrown;
  }
}

/** The form factors that a file holds, or else the number of its first row of radiosities. */
function readEither(
  file: InputFile,
  count: number,
  holds?: string,
): ReturnType<typeof readFormFactors> | number {
  if (holds === 'form-factors') return readFormFactors(file, count);
  // A mesh with its light in it has no rows to number.
  if (![undefined, 'points'].includes(detectMeshFormat(file))) return 0;
  if (holds) return readRadiosityRows(file, count).firstNumber;
  const factors = attempt(() => readFormFactors(file, count));
  // A tiny scene's rows may read either way, but no patch sees itself.
  const hasZeroDiagonal = (matrix: Float32Array): boolean =>
    Array.from({ length: count }).every((_, patch) => matrix[patch * (count + 1)] === 0);
  if (!(factors instanceof Error) && hasZeroDiagonal(factors.matrix) && factors.matrix.some(Boolean))
    return factors;
  const rows = attempt(() => readRadiosityRows(file, count));
  if (!(rows instanceof Error)) return rows.firstNumber;
  if (!(factors instanceof Error)) return factors;
  throw new FigureError(
    'format',
    factors.message === rows.message
      ? rows.message
      : `As form factors, ${factors.message} As radiosities, ${rows.message}`,
  );
}

export async function compareRadiosity(scene: Scene, { source, given }: CheckInput): Promise<Comparer> {
  const file = await openResult(source);
  const patches = new FacePatches(scene);
  // A hemicube's sides are half its top, so its resolution is even.
  const resolution = given.hemicube && 2 * Math.ceil(given.hemicube / 2);
  const read = readEither(file, patches.list.length, given.compareAs);
  const room = new PatchScene(patches, typeof read === 'number' ? read : read.firstNumber, resolution);
  const { verdict, hint, ...comparer } =
    typeof read === 'number'
      ? radiosityComparer(room, await checkRadiosityFile(scene, file, resolution))
      : formFactorComparer(room, checkFormFactors(patches, read, resolution));
  const { origin } = patches;
  return {
    ...comparer,
    summary: () => ({ name: file.name, verdict: plainVerdict(verdict), origin, box: sceneBox(scene), hint }),
  };
}
