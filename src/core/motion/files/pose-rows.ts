/** The numbers on each line of a text of poses, without its titles, labels and comments. */
import { formatError, quote } from '../../formats/file-errors.js';
import type { InputFile } from '../../formats/source.js';
import { linesOf } from '../../formats/table/cells.js';
import { wordRows, type WordRow } from '../../formats/table/words.js';
import { decodeText } from '../../formats/text.js';
import { LARGEST_COORDINATE } from './rigid-pose.js';

export const NUMBERS_PER_POSE = 12;
const POSE_COLUMNS = [...'OUVW'].flatMap((vector) => [...'xyz'].map((axis) => vector + axis));
/** A pose may come after its time or its number, which often has no name. */
export const POSE_LAYOUTS = [POSE_COLUMNS, ['t|time.*|pose|frame|step|i|id|index|n|', ...POSE_COLUMNS]];

export interface Row {
  place: string;
  numbers: number[];
}

/** A word of two letters or more, a slot's name such as "F2", or no digits at all. */
const HEADING_TEXT = /\p{L}{2}|^F\d\b|^\P{N}*$/u;

/** A title, a row of units, or a heading such as "Pose 2". It holds no whole vector, and no failed number. */
const isHeading = ({ words, values }: WordRow): boolean =>
  HEADING_TEXT.test(words.join(' ')) &&
  values.filter(Number.isFinite).length < 3 &&
  !values.some((value, at) => Number.isNaN(value) && words[at]);

export function readRows(file: InputFile): Row[] {
  const rows: Row[] = [];
  for (const row of wordRows(file.name, linesOf(decodeText(file)), POSE_LAYOUTS)) {
    if (isHeading(row)) continue;
    const { line, words, values, conflict } = row;
    const place = `${file.name}, line ${line}`;
    if (conflict) throw formatError(place, conflict);
    const kept = [...words.keys()].filter((at) => !/^[OUVW]$/i.test(words[at]));
    // A row may start with a name, such as "F2" or "pose 2".
    if (kept.length > NUMBERS_PER_POSE && values[kept[0]] === undefined)
      kept.splice(0, kept.length === NUMBERS_PER_POSE + 2 ? 2 : 1);
    const numbers = kept.map((at) => {
      if (Math.abs(values[at] ?? NaN) <= LARGEST_COORDINATE) return values[at]!;
      const found = words[at] ? quote(words[at]) : 'an empty cell';
      throw formatError(place, `expected a plain number up to 1e18 but found ${found}.`);
    });
    rows.push({ place, numbers });
  }
  return rows;
}
