/** A program's poses carry no t, so each way in which it may have spaced them is tried. */
import { Path } from '../path.js';
import type { Pose } from '../pose.js';
import type { Screw } from '../screw.js';
import type { SampledPoses } from './sampled-poses.js';

/** One of the checked poses, with the screw that it should be on and how far along. */
export interface Sample {
  index: number;
  pose: SampledPoses['poses'][number];
  screw: Screw;
  t: number;
}

export interface Spacing {
  samples: Sample[];
  /** Empty for the documented spacing. */
  assumption: string;
  /** With n poses, t was i / n. That is right only for a loop. */
  stopsShort?: boolean;
}

/** The documented one comes first. */
export function spacingsOf(keys: Pose[], poses: SampledPoses['poses']): Spacing[] {
  return [false, true].flatMap((loop) => {
    const path = new Path(keys, { loop });
    const perScrew = poses.length / path.screws.length;
    const over = (steps: number): Sample[] =>
      poses.map((pose, index) => {
        const { screw, fraction } = path.locate(index / steps);
        return { index, pose, screw, t: fraction };
      });
    const screwByScrew = (): Sample[] =>
      poses.map((pose, index) => ({
        index,
        pose,
        screw: path.screws[Math.floor(index / perScrew)],
        t: (index % perScrew) / (perScrew - 1),
      }));
    const assumption = loop ? 'The motion loops back to its first key.' : '';
    const mayRepeatKeys = path.screws.length > 1 && perScrew > 2 && Number.isInteger(perScrew);
    return [
      { samples: over(poses.length - 1), assumption },
      ...(mayRepeatKeys
        ? [{ samples: screwByScrew(), assumption: `${assumption} Each screw lists both its ends.`.trim() }]
        : []),
      { samples: over(poses.length), assumption, stopsShort: !loop },
    ];
  });
}
