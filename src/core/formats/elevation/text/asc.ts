// ESRI's and GRASS's ASCII grids: a header, then the heights from north to south, on lines of any length.
import { cutShort, formatError } from '../../file-errors.js';
import type { InputFile } from '../../source.js';
import { EsriHeader } from './esri-header.js';
import type { Raster } from '../raster.js';
import type { Line } from '../../table/cells.js';
import { isBlank, Table } from '../../table/table.js';

/** Any word of five letters or more that is not a way to write a height. */
const OTHER_KEY = /^[\s"]*(?!infinity|no_?data)[a-z_]{5}/i;

/** Splits the lines into the header, which a title may precede, and those of the heights. */
function readHeader(table: Table): { header: EsriHeader; body: () => Generator<Line> } {
  const header = new EsriHeader(table.name);
  let lastLine = 0;
  for (const line of table.lines()) {
    // Keys that we have no use for belong to the header too.
    if (header.take(line.text) || (lastLine && OTHER_KEY.test(line.text))) lastLine = line.number;
    else if (lastLine && !table.cells(line).every(isBlank)) break;
  }
  function* body(): Generator<Line> {
    for (const line of table.lines()) if (line.number > lastLine) yield line;
  }
  return { header, body };
}

/** A spreadsheet pads its lines, and leaves voids empty, so a line that can be a row keeps the blanks that make it one. */
function dropPadding(cells: string[], columns: number): void {
  while (cells.length > columns && isBlank(cells[cells.length - 1])) cells.pop();
  while (cells.length > columns && isBlank(cells[0])) cells.shift();
  if (cells.length < columns) while (isBlank(cells[cells.length - 1])) cells.pop();
}

export function readAsc(file: InputFile): Raster {
  const table = new Table(file);
  const { header, body } = readHeader(table);
  const { columns, rows } = header.size();
  const promised = `the header promises ${columns} × ${rows} = ${columns * rows} heights`;
  if (table.text.length < columns * rows)
    throw cutShort(file.name, `${promised} in ${table.text.length} characters`);

  const samples = new Float32Array(columns * rows);
  let count = 0;
  let unevenLine: string | undefined;
  for (const line of body()) {
    const cells = table.cells(line);
    if (cells.every(isBlank)) continue;
    dropPadding(cells, columns);
    const startsInnerRow = count > 0 && count % columns === 0 && count + cells.length < samples.length;
    if (startsInnerRow && cells.length !== columns)
      unevenLine ??= ` Line ${line.number} has ${cells.length}.`;
    for (const cell of cells) samples[count++] = table.value(cell, line);
  }
  if (count < samples.length && !unevenLine) throw cutShort(file.name, `${promised}, and it has ${count}`);
  if (count !== samples.length) {
    const cause = count < samples.length ? 'It is truncated, or a line is short.' : 'Check ncols and nrows.';
    throw formatError(file.name, `${promised}, but the file has ${count}. ${cause}${unevenLine ?? ''}`);
  }
  return {
    format: 'asc',
    columns,
    rows,
    samples,
    noData: header.number('nodata'),
    scale: header.number('multiplier'),
    placement: header.placement(),
  };
}
