// USGS ASCII DEMs: a header of fixed fields, then one profile for each column, from south to north.
import { crsOnDatum } from '../../crs/utm.js';
import { FigureError } from '../../../errors.js';
import { cutShort, formatError, quote } from '../../file-errors.js';
import type { InputFile } from '../../source.js';
import {
  DEGREES,
  FOOT,
  RADIANS_PER_DEGREE,
  SURVEY_FOOT,
  type CoordinateSystem,
} from '../../crs/coordinate-system.js';
import { checkGridSize, type Raster } from '../raster.js';

const VOID = -32_767;
/** Where the fields that every version has end. */
const HEADER_BYTES = 864;
const RECORD_BYTES = 1024;
const INTEGER_BYTES = 6;
/** The header's fields: the byte at which each starts, and its length. The steps are x, y, z, and the corners x, y in turn. */
const FIELDS = {
  projection: [156, 6],
  zone: [162, 6],
  groundUnit: [528, 6],
  heightUnit: [534, 6],
  corners: [546, 24],
  steps: [816, 12],
  columns: [858, 6],
  datum: [890, 2],
};
const [SPACE, MINUS, ZERO] = [32, 45, 48];

const GROUND_UNITS: CoordinateSystem[] = [
  { ...DEGREES, unit: 1 },
  { kind: 'planar', unit: SURVEY_FOOT },
  { kind: 'planar', unit: 1 },
  { ...DEGREES, unit: RADIANS_PER_DEGREE / 3600 },
];

/** By their codes. Sheets from before the field was added are all on the first. */
const DATUMS = ['nad27', 'nad27', 'wgs72', 'wgs84', 'nad83'];
const UTM = 1;

// Fortran's fields may touch, so a third digit of an exponent must not start the next number.
const REAL = String.raw`[\s\0]*([+-]?\d*\.\d+(?:[DE][+-]\d\d(?:\d(?![\d.]))?)?)`;
const PROFILE = new RegExp(String.raw`(\d+)\s+(\d+)\s+(\d+)\s+1${REAL.repeat(5)}`, 'i');

/** Fields are counted in bytes, whatever the letters in the title. */
const textAt = (bytes: Uint8Array, start: number, length: number): string =>
  String.fromCharCode(...bytes.subarray(start, start + length));
const real = (text: string): number => Number(text.replace(/d/i, 'e'));

/** It has no signature, but digits where its codes and units stand, and decimals in its steps. */
export const isUsgsDem = ({ bytes }: InputFile): boolean =>
  /^[ \d]{17}[0-3 ]$/.test(textAt(bytes, 144, 18)) &&
  /^( *\d *){3}$/.test(textAt(bytes, 528, 18)) &&
  textAt(bytes, 816, 36).includes('.');

/** Reads the profiles by their numbers and not by position, as copies differ in padding and line ends. */
class ProfileReader {
  /** Where the first profile's numbers begin. */
  start = 0;
  #at = HEADER_BYTES;

  readonly #file: InputFile;

  constructor(file: InputFile) {
    this.#file = file;
  }

  header(column: number, columns: number): { length: number; x: number; y: number; offset: number } {
    const text = textAt(this.#file.bytes, this.#at, RECORD_BYTES + 200);
    const found = PROFILE.exec(text);
    const place = `profile ${column + 1} of ${columns}`;
    if (!found && text.length <= RECORD_BYTES + 144) throw cutShort(this.#file.name, `${place} is missing`);
    if (!found) throw formatError(`${this.#file.name}, byte ${this.#at}`, `${place} does not start here.`);
    if (column === 0) this.start = this.#at + found.index;
    this.#at += found.index + found[0].length;
    return { length: Number(found[3]), x: real(found[4]), y: real(found[5]), offset: real(found[6]) };
  }

  integer(): number {
    const { bytes, name } = this.#file;
    let at = this.#at;
    while (bytes[at] <= SPACE) at++;
    const start = at;
    if (bytes[at] === MINUS) at++;
    const firstDigit = at;
    while (bytes[at] >= ZERO && bytes[at] <= ZERO + 9) at++;
    if (start >= bytes.length) throw cutShort(name, 'it ends inside a profile');
    if (at === firstDigit) {
      throw formatError(
        `${name}, byte ${start}`,
        `expected a height but found ${quote(textAt(bytes, start, 12))}.`,
      );
    }
    // Full fields run together, and all are aligned right.
    this.#at = start + ((at - start - 1) % INTEGER_BYTES) + 1;
    let value = 0;
    for (at = firstDigit; at < this.#at; at++) value = 10 * value + bytes[at] - ZERO;
    return firstDigit > start ? -value : value;
  }
}

export function readUsgsDem(file: InputFile): Raster {
  const { name, bytes } = file;
  if (bytes.length < HEADER_BYTES) throw cutShort(name, 'it ends inside its header');
  const field = (key: keyof typeof FIELDS, index = 0): number => {
    const [start, length] = FIELDS[key];
    return real(textAt(bytes, start + index * length, length));
  };
  const system = GROUND_UNITS[field('groundUnit')];
  const heightUnit = [undefined, FOOT, 1][field('heightUnit')];
  if (!system || !heightUnit) {
    throw new FigureError(
      'unsupported',
      `${name} has the unknown unit codes ${field('groundUnit')} and ${field('heightUnit')}. Convert it to GeoTIFF.`,
    );
  }
  const [dx, dy, dz] = [0, 1, 2].map((axis) => field('steps', axis));
  const cornerYs = [0, 1, 2, 3].map((corner) => field('corners', 2 * corner + 1));
  // A UTM sheet is a tilted quadrangle, whose corners fall between the samples.
  const [up, down] = system.kind === 'planar' ? [Math.ceil, Math.floor] : [Number, Number];
  const north = dy * up(Math.max(...cornerYs) / dy);
  const rows = Math.round(north / dy - down(Math.min(...cornerYs) / dy)) + 1;
  const columns = field('columns');
  checkGridSize(name, columns, rows);
  // Even a sheet tilted by 45° fills half of its box.
  if (bytes.length < columns * rows)
    throw cutShort(name, `${columns} × ${rows} heights do not fit in ${bytes.length} bytes`);

  const samples = new Float32Array(columns * rows).fill(NaN);
  const profiles = new ProfileReader(file);
  let west = 0;
  for (let column = 0; column < columns; column++) {
    const { length, x, y, offset } = profiles.header(column, columns);
    if (column === 0) west = x;
    const southRow = Math.round((north - y) / dy);
    // A profile may overshoot the corners by a sample, which is then dropped.
    if (!(southRow <= rows && southRow - length >= -2)) {
      throw formatError(name, `profile ${column + 1} lies outside the corners in the header.`);
    }
    for (let index = 0; index < length; index++) {
      const value = profiles.integer();
      if (value > VOID) samples[(southRow - index) * columns + column] = value * dz + offset;
    }
  }
  // Where the first profile starts early, these bytes are its own.
  const datum = DATUMS[profiles.start < RECORD_BYTES - 16 ? 0 : field('datum')] ?? '';
  const isGeographic = system.kind === 'geographic';
  const isUtm = field('projection') === UTM && system.unit === 1;
  const scale = isGeographic ? system.unit / RADIANS_PER_DEGREE : 1;
  return {
    format: 'dem',
    columns,
    rows,
    samples,
    // A copy, so that a sheet on an unknown datum is not taken to be on WGS 84.
    system: isGeographic ? { ...DEGREES } : system,
    crs: isGeographic || isUtm ? crsOnDatum(datum, isGeographic ? undefined : field('zone')) : undefined,
    heightUnit,
    placement: { origin: [scale * west, scale * north], step: [scale * dx, -scale * dy] },
  };
}
