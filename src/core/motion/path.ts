import type { Pose } from './pose.js';
import { alongLine, alongScrew, screwBetween, type Screw } from './screw.js';

export const MOTIONS = ['screw', 'linear'] as const;

/** In screws. A key's time, such as 3/7, may round to just short of the key, but by less than this. */
const AT_KEY = 1e-12;

export interface PathOptions {
  motion?: (typeof MOTIONS)[number];
  /** Go on from the last key back to the first. */
  loop?: boolean;
}

/** A motion through one or more key poses, which are evenly spaced over t from 0 to 1. */
export class Path {
  readonly screws: Screw[];
  /** The pose part of the way along one of the screws. */
  readonly along: (screw: Screw, t: number) => Pose;

  constructor(keys: readonly Pose[], { motion = 'screw', loop = false }: PathOptions = {}) {
    const stops = loop || keys.length === 1 ? [...keys, keys[0]] : keys;
    this.screws = stops.slice(1).map((end, at) => screwBetween(stops[at], end));
    this.along = motion === 'screw' ? alongScrew : alongLine;
  }

  timeOfKey(index: number): number {
    return index / this.screws.length;
  }

  /** Which screw holds t, and how far along it. */
  locate(t: number): { index: number; screw: Screw; fraction: number } {
    const scaled = t * this.screws.length;
    const place = Math.abs(scaled - Math.round(scaled)) < AT_KEY ? Math.round(scaled) : scaled;
    const index = Math.min(Math.floor(place), this.screws.length - 1);
    return { index, screw: this.screws[index], fraction: place - index };
  }

  at(t: number): Pose {
    const { screw, fraction } = this.locate(t);
    return this.along(screw, fraction);
  }
}
