/** The sun as a page or a command gives it: two angles over the grid, or a moment at the terrain's place on Earth. */
import { FigureError } from '../../errors.js';
import type { GridFile } from '../../formats/read-grid.js';
import { getPosition } from 'suncalc';
import { parseNumbers } from '../../geometry/camera/camera-text.js';
import { cellsTowards, centerOf, type GlobeLattice } from '../../geometry/globe-lattice.js';
import { toDegrees, toRadians } from '../../geometry/vector.js';

/** Degrees clockwise from north, and above the horizon. */
export type SunAngles = readonly [azimuth: number, altitude: number];

/** A moment as the clocks of some place show it. */
export interface LocalTime {
  /** Such as `2026-06-21`, `19:30` and `-07:00`. */
  date: string;
  time: string;
  offset: string;
}

export type Sun = SunAngles | LocalTime;

/** Light from the north-west is the map maker's custom. */
export const DEFAULT_SUN: SunAngles = [315, 45];
export const SUN_SYNTAX =
  '"AZIMUTH ALTITUDE", in degrees clockwise from north and from 0 to 90 above the horizon, or a time with its offset, such as 2026-06-21T19:30-07:00';

const ISO_TIME = /^(\d{4}-\d\d-\d\d)[T ]\s*(\d\d:\d\d(?::\d\d(?:\.\d+)?)?)\s*(?:Z|([-+−])(\d\d):?(\d\d)?)$/i;

export const formatTime = ({ date, time, offset }: LocalTime): string => `${date}T${time}${offset}`;

/** Undefined unless the text follows `SUN_SYNTAX`. */
export function parseSun(text: string): Sun | undefined {
  const [azimuth, altitude, extra] = parseNumbers(text) ?? [];
  if (altitude >= 0 && altitude <= 90 && extra === undefined) return [azimuth, altitude];
  const [, date, time, sign = '+', hours = '00', minutes = '00'] = ISO_TIME.exec(text.trim()) ?? [];
  const local = { date, time, offset: `${sign === '+' ? '+' : '-'}${hours}:${minutes}` };
  // A date would turn 30 February into March.
  return Number.isFinite(Date.parse(formatTime(local))) && new Date(date).toISOString().startsWith(date)
    ? local
    : undefined;
}

/** Where a terrain is, and the size of its cells, which sets the bearings on it. */
interface SunSite {
  globe: GlobeLattice;
  cellSize: readonly [number, number];
}

/** The azimuth over the grid of a bearing from true north. */
function onGrid({ globe, cellSize }: SunSite, bearing: number): number {
  const [columns, rows] = cellsTowards(globe, bearing);
  return toDegrees(Math.atan2(columns * cellSize[0], -rows * cellSize[1]));
}

const inOneTurn = (degrees: number): number => ((degrees % 360) + 360) % 360;

/** In degrees: the altitude at which a sun on the horizon appears. */
const HORIZON_REFRACTION = 0.48;

/** suncalc adds refraction. This is how much, by Bennett's formula; below the horizon it adds the horizon's. */
function refractionAt(apparent: number): number {
  const altitude = Math.max(HORIZON_REFRACTION, apparent);
  return 1 / Math.tan(toRadians(altitude + 7.31 / (altitude + 4.4))) / 60;
}

export interface SunPosition {
  /** From the grid's north, for lighting. */
  onGrid: SunAngles;
  /** From true north, or from the grid's where the terrain has no place. */
  azimuth: number;
  altitude: number;
}

/** The sun's centre at the middle of the terrain, without refraction. */
function sunAt(time: LocalTime, site: SunSite): SunPosition {
  const [longitude, latitude] = centerOf(site.globe);
  const { azimuth, altitude: apparent } = getPosition(new Date(formatTime(time)), latitude, longitude);
  const altitude = apparent - refractionAt(apparent);
  return { onGrid: [inOneTurn(onGrid(site, azimuth)), altitude], azimuth, altitude };
}

function sunFrom(angles: SunAngles, site?: SunSite): SunPosition {
  const [azimuth, altitude] = angles;
  // A map keeps angles, or nearly so, which makes the turn the same both ways.
  const turn = site ? onGrid(site, azimuth) - azimuth : 0;
  return { onGrid: angles, azimuth: inOneTurn(azimuth - turn), altitude };
}

/** A time needs the terrain's place on Earth. If there is none, this throws the reason. */
export function placeSun(
  sun: Sun,
  globe: GridFile['globe'],
  cellSize: SunSite['cellSize'] = [1, 1],
): SunPosition {
  if ('directions' in globe)
    return 'date' in sun ? sunAt(sun, { globe, cellSize }) : sunFrom(sun, { globe, cellSize });
  if ('date' in sun) throw new FigureError(globe.code, `The sun cannot be set by the time: ${globe.message}`);
  return sunFrom(sun);
}
