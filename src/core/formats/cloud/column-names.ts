// What the columns of a text file of points hold: by their headings, or else by their values.
import type { Sheet } from '../table/sheet.js';

/** What a column holds is guessed from so many rows, so that the time does not grow with the file. */
const SAMPLED_ROWS = 2000;
/** The highest of the standard classes of lidar. */
const MAX_CLASS = 18;
/** Normals are often written with two or three decimals. */
const UNIT_TOLERANCE = 0.02;
/** Leica's PTS is x y z intensity r g b. */
const PTS_COLOR_AT = 4;

/** Headings, as `simplify` leaves them, and the field that each stands for. */
const HEADINGS: [RegExp, string][] = [
  [/^(n|norm(al)?s?)([xyz])$/, 'n$3'],
  [/^([xyz])(norm(al)?)$/, 'n$1'],
  [/^(point|pos(ition)?|utm|coord(inate)?)?([xyz])(coord(inate)?)?$/, '$4'],
  [/^(utme|(utm)?east(ing)?)$/, 'x'],
  [/^(utmn|(utm)?north(ing)?)$/, 'y'],
  [/^(lon|lng|long|longitude)$/, 'longitude'],
  [/^(lat|latitude)$/, 'latitude'],
  [/^(h|height|alt|altitude|el|ele|elev|elevation|level)$/, 'height'],
  [/^(colou?r)?(r|g|b)(ed|reen|lue|f)?$/, '$2'],
  [/^(scalar)?(intensity|reflectance|amplitude)$/, 'intensity'],
  [/^(scalar)?(class|classification)$/, 'class'],
];

/** Without case, punctuation or a unit. */
const simplify = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[([].*|[ _](m|mm|cm|ft|feet|deg|degrees|met(er|re)s)$/, '')
    .replace(/[^a-z\d]/g, '');

export interface ColumnNames {
  /** As `vertexColumns` knows them. */
  names: string[];
  /** Whether the headings call x and y longitude and latitude. */
  inDegrees: boolean;
}

/** Undefined unless the headings name x and y. */
export function namesByHeading(heading: string[]): ColumnNames | undefined {
  const names = heading.map(simplify).map((word) => {
    const [pattern, name] = HEADINGS.find(([pattern]) => pattern.test(word)) ?? [];
    return pattern ? word.replace(pattern, name!) : word;
  });
  /** Gives the column `other` the name, unless some column has it already. */
  const standIn = (name: string, other: string): boolean => {
    const place = names.includes(name) ? -1 : names.indexOf(other);
    if (place >= 0) names[place] = name;
    return place >= 0;
  };
  // Beside other coordinates, a column E or N is something else, such as an error or a point's number.
  if (names.includes('y') || names.includes('n')) standIn('x', 'e');
  if (names.includes('x')) standIn('y', 'n');
  const inDegrees = [standIn('x', 'longitude'), standIn('y', 'latitude')].every(Boolean);
  standIn('z', 'height');
  return names.includes('x') && names.includes('y') ? { names, inDegrees } : undefined;
}

/** Rows spread over the whole sheet, without those that have voids. */
function sampleRows({ values, width, height }: Sheet): Float64Array[] {
  const count = Math.min(height, SAMPLED_ROWS);
  return Array.from({ length: count }, (_, sample) => Math.floor((sample * height) / count))
    .map((row) => values.subarray(row * width, (row + 1) * width))
    .filter((row) => row.every(Number.isFinite));
}

/** A surveyor's file starts each line with the number of its point. */
function isNumbered({ values, width, height }: Sheet): boolean {
  const countsUp = (column: number): boolean => {
    for (let row = 1; row < height; row++)
      if (values[row * width + column] !== values[column] + row) return false;
    return Number.isInteger(values[column]);
  };
  return width > 3 && height > 3 && countsUp(0) && !countsUp(1);
}

type Rows = Float64Array[];

const triplesAt = (rows: Rows, at: number): number[][] => rows.map((row) => [...row.subarray(at, at + 3)]);

/** Zeros stand for normals that are not known. */
function areNormals(rows: Rows, at: number): boolean {
  const lengths = triplesAt(rows, at)
    .map((triple) => Math.hypot(...triple))
    .filter(Boolean);
  return lengths.length > 0 && lengths.every((length) => Math.abs(length - 1) < UNIT_TOLERANCE);
}

/** Return numbers and classes are small integers, where a channel of bytes reaches well above. */
const areCodes = (rows: Rows, at: number): boolean =>
  [0, 1, 2].filter((k) => rows.every((row) => row[at + k] >= 1 && row[at + k] <= MAX_CLASS)).length >= 2;

/** Whole numbers of up to 16 bits, or fractions of 1. */
function mayBeColor(rows: Rows, at: number, isPts: boolean): boolean {
  const values = triplesAt(rows, at).flat();
  if (values.some((value) => value < 0 || value > 0xffff)) return false;
  return values.every(Number.isInteger) ? isPts || !areCodes(rows, at) : values.every((value) => value <= 1);
}

/** An intensity or an alpha stands before or after the colour. It is constant, or differs more than channels do. */
function likeliestColor(rows: Rows, candidates: number[]): number | undefined {
  const spread = (at: number): number =>
    triplesAt(rows, at).reduce((sum, triple) => sum + Math.max(...triple) - Math.min(...triple), 0);
  const isConstant = (at: number): boolean => rows.every((row) => row[at] === rows[0][at]);
  const constants = (at: number): number => [at, at + 1, at + 2].filter(isConstant).length;
  return candidates.toSorted((a, b) => constants(a) - constants(b) || spread(a) - spread(b)).at(0);
}

/** x, y and z come first. Then three columns of unit vectors are normals, and three in a colour's range are one. */
export function namesByValues(sheet: Sheet, isPts: boolean): ColumnNames {
  const names = [...(isNumbered(sheet) ? ['id'] : []), 'x', 'y', 'z'];
  while (names.length < sheet.width) names.push('');
  const rows = sampleRows(sheet);
  const freeTriples = (): number[] =>
    [...names.keys()].filter((at) => [0, 1, 2].every((k) => names[at + k] === ''));

  const normalAt = freeTriples().find((at) => areNormals(rows, at));
  if (normalAt !== undefined) names.splice(normalAt, 3, 'nx', 'ny', 'nz');
  const candidates = freeTriples().filter((at) => mayBeColor(rows, at, isPts));
  const colorAt =
    isPts && candidates.includes(PTS_COLOR_AT) ? PTS_COLOR_AT : likeliestColor(rows, candidates);
  if (colorAt !== undefined) names.splice(colorAt, 3, 'r', 'g', 'b');
  if (names.includes('')) names[names.indexOf('')] = 'intensity';
  return { names, inDegrees: false };
}
