import { isMeshName } from '../../../core/formats/mesh/mesh-file.js';
import type { InputFile } from '../../../core/formats/source.js';
import { decodeText } from '../../../core/formats/text.js';
import type { Unpacked } from '../../../workers/document.worker.js';
import type { OpenedSource } from '../../figure/input-files/opened-source.js';
import { readInWorker } from '../../figure/input-files/reader.js';
import type { TaskContext } from '../../figure/stages/stage.js';

/** The source's document, unpacked. Undefined if it is a mesh. */
export async function documentFileOf(
  source: OpenedSource,
  context: TaskContext,
): Promise<InputFile | undefined> {
  if ((await source.files()).some(({ name }) => isMeshName(name))) return undefined;
  return (await readInWorker<Unpacked>(() => import('#workers/document'), source, context)).result.document;
}

/** The mode that a saved document is for. Undefined for anything else. */
export async function modeOfDocument(
  source: OpenedSource,
  context: TaskContext,
): Promise<'pose' | 'animation' | undefined> {
  const file = await documentFileOf(source, context);
  const mode = file && /"cgfigs-(pose|animation)s?"/.exec(decodeText(file))?.[1];
  return mode as 'pose' | 'animation' | undefined;
}
