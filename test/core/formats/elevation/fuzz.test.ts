import { encode } from 'fast-png';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { fuzz } from '../../../support/fuzz.js';
import { readFiles } from '../../../support/grid-reading.js';
import {
  asc,
  concat,
  esriHeader,
  hf,
  HILL,
  lines,
  pack,
  pointsOf,
  projected,
  rolling,
  tiff,
  usgsDem,
} from '../../../support/grid-samples.js';
import { fixturePath } from '../../../support/paths.js';

const header = esriHeader(HILL, {
  nbits: 16,
  byteorder: 'I',
  skipbytes: 0,
  totalrowbytes: 10,
  nodata: -9999,
});
const prj =
  'PROJCS["a",GEOGCS["b",SPHEROID["c",6378137,298.3],UNIT["d",0.017]],PROJECTION["Mercator"],PARAMETER["Scale_Factor",1],UNIT["m",1]]';
const gdalTiffs = readdirSync(fixturePath('elevation')).filter((name) => /\.(tif|jpg)$/.test(name));

const SAMPLES = [
  ['a.hf', hf(HILL)],
  ['a.asc', asc(HILL, { nodata_value: -9999 })],
  ['a.dem', usgsDem(HILL, { lineFeeds: true })],
  ['N10E010.hgt', pack(rolling(5, 5).flat(), 'Int16', false)],
  ['a.raw', pack(rolling(17, 17).flat(), 'Uint16')],
  ['a.hdr', header, { 'a.bil': pack(HILL.flat(), 'Int16') }],
  ['a.prj', prj, { 'a.asc': asc(HILL) }],
  [
    'points.csv',
    `name;x;y;z\n${lines(
      pointsOf(HILL).map((point) => ['"a"', ...point]),
      ';',
    )}`,
  ],
  ['a.xyz', lines(pointsOf(HILL))],
  [
    'matrix.csv',
    `,0,1,2,3,4\n${lines(
      HILL.map((row, index) => [index, ...row]),
      ',',
    )}`,
  ],
  ['text.pgm', `P2 5 4 2000\n${lines(HILL)}`],
  ['binary.pgm', concat('P5 5 4 2000\n', pack(HILL.flat(), 'Uint16', false))],
  ['a.png', encode({ width: 5, height: 4, channels: 1, depth: 16, data: Uint16Array.from(HILL.flat()) })],
  ['a.tif', tiff(HILL, { keys: projected(3857), tags: { 42113: '-9999' } })],
  ...gdalTiffs.map((name) => [name, new Uint8Array(readFileSync(fixturePath('elevation', name)))]),
];

function expectSound({ grid: { columns, rows, heights, cellSize } }) {
  const faults = {
    'too few samples': Math.min(columns, rows) < 2 || heights.length !== columns * rows,
    'no heights': !heights.some(Number.isFinite),
    'an infinite height': heights.includes(Infinity) || heights.includes(-Infinity),
    'cells without a size': !cellSize.every((size) => size > 0 && size < Infinity),
  };
  expect(Object.keys(faults).find((fault) => faults[fault])).toBeUndefined();
}

it.each(SAMPLES)('a damaged %s gives a sound grid or a message', (name, content, others = {}) =>
  fuzz(concat(content), (bytes) => readFiles({ ...others, [name]: bytes }), expectSound),
);
