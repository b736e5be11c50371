import type { Camera, Size } from '../../core/geometry/camera.js';
import { sourceOfBlobs, type FindBlob, type NamedBlob } from '../reader-host.js';
import type { CheckInput, Comparer, GivenSettings } from './comparer.js';
import { compareMorph } from './morph.js';
import { compareMotion } from './motion.js';
import { compareRadiosity } from './radiosity.js';
import { compareRefinement } from './refine.js';
import { compareSphereTree } from './splat.js';
import { compareTrace } from './trace.js';

const COMPARERS = {
  radiosity: compareRadiosity,
  splat: compareSphereTree,
  refine: compareRefinement,
  trace: compareTrace,
  morph: compareMorph,
  motion: compareMotion,
};

export type Kind = keyof typeof COMPARERS;

/** The input that the checked program read, as each kind of element holds it. */
export type Models = { [Name in Kind]: Parameters<(typeof COMPARERS)[Name]>[0] };

/** Runs the checkers of `cgfigs check` for a page, and makes drawings of their verdicts. */
export class CompareService {
  async compare(
    kind: Kind,
    model: unknown,
    given: GivenSettings,
    files: NamedBlob[],
    findBlob: FindBlob,
    cameraFor: (size: Size) => Promise<Camera>,
  ): Promise<Comparer> {
    const input: CheckInput = { source: await sourceOfBlobs(files, findBlob), given, cameraFor };
    return COMPARERS[kind](model as never, input);
  }
}
