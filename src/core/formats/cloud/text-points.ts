// A point on each line: XYZ, PTS, and whatever a spreadsheet or a survey program saves as CSV or TXT.
import { FigureError } from '../../errors.js';
import { boundingBox } from '../../geometry/bounds.js';
import { LIMITS } from '../../limits.js';
import { extensionOf } from '../archive/unpack.js';
import { cutShort, formatError } from '../file-errors.js';
import type { ParsedMesh } from '../mesh/mesh-file.js';
import { checkVertexCount } from '../mesh/mesh-parts.js';
import { NumberType } from '../numbers.js';
import type { InputFile } from '../source.js';
import type { Line } from '../table/cells.js';
import { readSheet, type Sheet } from '../table/sheet.js';
import { Table } from '../table/table.js';
import { namesByHeading, namesByValues, type ColumnNames } from './column-names.js';
import { degreesToMetres } from './degrees.js';
import { vertexColumns } from './fields.js';

/** Room for a colour, a normal and all the attributes of LAS. A table that is wider is a matrix. */
const MAX_COLUMNS = 24;

const LINE_FEED = 10;
const COUNT_LINE = /^[ \t]*\d+[ \t]*$/;

/** In PTS, the count of each scan's points stands on a line before them. */
class PtsTable extends Table {
  override *lines(): Generator<Line> {
    for (const line of super.lines()) if (!COUNT_LINE.test(line.text)) yield line;
  }

  declaredCount(): number {
    return [...this.text.matchAll(new RegExp(COUNT_LINE, 'gm'))].reduce(
      (sum, [line]) => sum + Number(line),
      0,
    );
  }
}

function nameColumns(name: string, sheet: Sheet, isPts: boolean): ColumnNames {
  if (sheet.wordInCorner) throw sheet.wordInCorner;
  const named = sheet.heading && namesByHeading(sheet.heading);
  if (named?.names.includes('z')) return named;
  if (named && sheet.width > 3)
    throw formatError(
      name,
      `none of its columns (${sheet.heading!.join(', ')}) is named as the third coordinate. Name that one "z".`,
    );
  if (sheet.width < 3)
    throw (
      sheet.wordsInColumn ??
      formatError(name, `it has ${sheet.width} columns of numbers, where x, y and z are needed.`)
    );
  // Of three columns, the one that is neither x nor y is z, whatever its name.
  if (named)
    return { ...named, names: named.names.map((field) => (field === 'x' || field === 'y' ? field : 'z')) };
  if (sheet.width <= MAX_COLUMNS) return namesByValues(sheet, isPts);
  throw new FigureError(
    'unsupported',
    `${name} has ${sheet.width} columns, so it is a matrix and not a list of points. Show a matrix of heights with <heightfield-trace>.`,
  );
}

const SHORTEST_ROW = '1 2 3\n'.length;
/** Room for titles, comments and counts, which are lines but not points. */
const SPARE_LINES = 10_000;

/** Parsing twenty million lines takes a minute, and counting them a moment. */
function checkLineCount({ name, bytes }: InputFile): void {
  if (bytes.length <= SHORTEST_ROW * LIMITS.vertices) return;
  let count = 0;
  for (let start = 0, end; (end = bytes.indexOf(LINE_FEED, start) + 1) > 0; start = end)
    if (end - start >= SHORTEST_ROW) count++;
  checkVertexCount(name, count - SPARE_LINES);
}

export function readTextPoints(file: InputFile): ParsedMesh {
  const { name } = file;
  checkLineCount(file);
  const isPts = extensionOf(name) === 'pts';
  const table = isPts ? new PtsTable(file) : new Table(file);
  const sheet = readSheet(table);
  const { width, height } = sheet;
  checkVertexCount(name, height);
  const declared = table instanceof PtsTable ? table.declaredCount() : 0;
  if (height < declared)
    throw cutShort(name, `it holds ${height} of the ${declared} points that it declares`);

  const { names, inDegrees } = nameColumns(name, sheet, isPts);
  const fields = names.map((field) => ({ name: field, type: NumberType.Float64 }));
  const { columns, finish } = vertexColumns(fields, height)!;
  for (const { place, values, first, step } of columns) {
    for (let row = 0; row < height; row++) values[step * row + first] = sheet.values[width * row + place];
  }
  const points = finish();
  const projection = degreesToMetres(boundingBox(points.positions), inDegrees);
  projection?.apply(points.positions);
  const isSurveyed = isPts || projection !== undefined;
  return {
    format: isPts ? 'pts' : 'points',
    mesh: { ...points, triangles: new Uint32Array(), up: isSurveyed ? 'z' : undefined },
    warnings: projection ? [projection.warning] : [],
  };
}
