import { hash32 } from '../../random.js';

/** Roberts' R2 sequence adds these for each point. However many are taken, they cover the square evenly. */
const R2_X = 0.7548776662466927;
const R2_Y = 0.5698402909980532;
/** Turns by the golden ratio spread angles as evenly as any step can. */
const GOLDEN = 0.6180339887498949;

/** Where in its pixel a pass's rays go, each way from 0 to 1. The first goes through the centre. */
export const subpixel = (pass: number): [x: number, y: number] => [
  (0.5 + pass * R2_X) % 1,
  (0.5 + pass * R2_Y) % 1,
];

/** A point of the unit disk that depends on the pixel and the pass alone, and so on no worker. */
export class DiskSample {
  x = 0.5;
  y = 0.5;

  /** Over the passes a pixel's points wind evenly round the disk, each pixel from a start of its own. */
  choose(column: number, row: number, pass: number): void {
    const bits = hash32(column + Math.imul(row, 0x10001));
    // The share of the disk that lies within the radius. Its step is irrational too, and unrelated to the angle's.
    const area = (bits & 0xffff) / 0x10000 + pass * Math.SQRT2;
    const radius = Math.sqrt(area - Math.floor(area));
    const angle = 2 * Math.PI * ((bits >>> 16) / 0x10000 + pass * GOLDEN);
    this.x = radius * Math.cos(angle);
    this.y = radius * Math.sin(angle);
  }
}
