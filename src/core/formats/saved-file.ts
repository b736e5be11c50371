import { safeParse, type BaseIssue, type GenericSchema, type InferOutput } from 'valibot';
import { FigureError } from '../errors.js';
import { formatError, placeOfJsonError, quote } from './file-errors.js';
import type { InputFile } from './source.js';
import { decodeText } from './text.js';

/** One of our own formats: JSON that starts with `format` and `version`. */
export interface SavedFormat<Schema extends GenericSchema> {
  format: string;
  /** The newest that this release reads. */
  version: number;
  /** Of the whole object. */
  schema: Schema;
}

export function parseJson(file: InputFile): unknown {
  const text = decodeText(file);
  try {
    return JSON.parse(text);
  } catch (thrown) {
    const { message } = thrown as SyntaxError;
    throw formatError(
      placeOfJsonError(file.name, text, thrown as SyntaxError),
      `this is not valid JSON (${message}). Look for a stray or missing comma, or a cut-off end.`,
    );
  }
}

function describeIssue({ path, message }: BaseIssue<unknown>): string {
  const keys = [...(path ?? [])].map(({ key }) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
  return `${keys.join('').replace(/^\./, '') || 'the content'} is not valid. ${message.slice(0, 200).replace(/\.?$/, '.')}`;
}

/** Checks parsed JSON against a format. `name` is the file's, for messages. */
function checkSaved<Schema extends GenericSchema>(
  name: string,
  json: unknown,
  { format, version, schema }: SavedFormat<Schema>,
): InferOutput<Schema> {
  const found = Object(json) as { format?: unknown; version?: unknown };
  if (found.format !== format) {
    const actual = typeof found.format === 'string' ? `it is ${quote(found.format)}` : 'it has none';
    throw formatError(name, `its "format" should be "${format}", but ${actual}.`);
  }
  if (typeof found.version !== 'number' || !Number.isInteger(found.version) || found.version < 1) {
    throw formatError(name, `its "version" should be a whole number, such as ${version}.`);
  }
  if (found.version > version) {
    throw new FigureError(
      'unsupported',
      `${name} is version ${found.version} of ${format}, and this cgfigs reads up to version ${version}. Use a newer cgfigs.`,
    );
  }
  const checked = safeParse(schema, json, { abortEarly: true });
  if (checked.success) return checked.output;
  throw formatError(name, describeIssue(checked.issues[0]));
}

export const readSavedFile = <Schema extends GenericSchema>(
  file: InputFile,
  saved: SavedFormat<Schema>,
): InferOutput<Schema> => checkSaved(file.name, parseJson(file), saved);
