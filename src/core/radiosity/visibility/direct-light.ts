// The light that comes straight from lamps, suns and points, which are too small and bright to be found by chance.
import type { RayCaster } from '../../geometry/bvh/ray-caster.js';
import { spotFactor } from '../scene/lights.js';
import type { Blockers } from './blockers.js';
import { Lamp, Receiver } from './lamp.js';
import type { LightSources } from './light-sources.js';
import { ShadowClipper } from './shadow-clipper.js';
import { RAY_OFFSET } from './tolerances.js';

/** A receiver is packed as its place, its normal, its rays and its shift. */
export const RECEIVER_SIZE = 8;

/** A lamp that gives little of the light here still gets this share of the rays, since the others may be hidden. */
const LEAST_RAY_SHARE = 1 / 4;

/** A receiver that asks for fewer rays than this wants speed, and not exact shadows. */
const CLIPPED_FROM_RAYS = 16;

export class DirectLight {
  readonly #sources: LightSources;
  readonly #caster: RayCaster;
  readonly #clipper: ShadowClipper | undefined;
  readonly #lamps: Lamp[];
  readonly #receiver = new Receiver();

  constructor(sources: LightSources, caster: RayCaster, blockers?: Blockers) {
    this.#clipper = blockers && new ShadowClipper(blockers);
    this.#sources = sources;
    this.#caster = caster;
    this.#lamps = sources.lamps.map((shape) => new Lamp(shape));
  }

  /** The channels of each of some packed receivers. */
  sample(receivers: Float32Array): Float32Array {
    const receiver = this.#receiver;
    const channelCount = this.#sources.weights.length;
    const channels = new Float32Array((receivers.length / RECEIVER_SIZE) * channelCount);
    for (let from = 0, to = 0; from < receivers.length; from += RECEIVER_SIZE, to += channelCount) {
      receiver.x = receivers[from];
      receiver.y = receivers[from + 1];
      receiver.z = receivers[from + 2];
      receiver.normalX = receivers[from + 3];
      receiver.normalY = receivers[from + 4];
      receiver.normalZ = receivers[from + 5];
      receiver.rays = receivers[from + 6];
      receiver.shift = receivers[from + 7];
      this.#sampleLamps(channels, to);
      this.#samplePunctual(channels, to + this.#lamps.length);
    }
    return channels;
  }

  #sampleLamps(channels: Float32Array, at: number): void {
    const lamps = this.#lamps;
    const { weights } = this.#sources;
    const clipper = this.#receiver.rays >= CLIPPED_FROM_RAYS ? this.#clipper : undefined;
    let total = 0;
    for (let index = 0; index < lamps.length; index++) {
      lamps[index].chooseCut(this.#receiver);
      total += weights[index] * lamps[index].unshadowedFactor;
    }
    for (let index = 0; index < lamps.length; index++) {
      const lamp = lamps[index];
      if (lamp.unshadowedFactor === 0) continue;
      const share = Math.max(LEAST_RAY_SHARE, (weights[index] * lamp.unshadowedFactor) / total);
      const rays = Math.ceil(share * this.#receiver.rays);
      channels[at + index] = lamp.visibleFactor(this.#receiver, this.#caster, rays, clipper);
    }
  }

  #samplePunctual(channels: Float32Array, at: number): void {
    const { x, y, z, normalX, normalY, normalZ } = this.#receiver;
    for (const light of this.#sources.punctual) {
      const isSun = light.type === 'sun';
      const towardsX = isSun ? light.direction[0] : light.position[0] - x;
      const towardsY = isSun ? light.direction[1] : light.position[1] - y;
      const towardsZ = isSun ? light.direction[2] : light.position[2] - z;
      const distance = Math.sqrt(towardsX * towardsX + towardsY * towardsY + towardsZ * towardsZ);
      let share = (towardsX * normalX + towardsY * normalY + towardsZ * normalZ) / distance;
      if (!isSun)
        share *=
          spotFactor(light, -towardsX / distance, -towardsY / distance, -towardsZ / distance) / distance ** 2;
      if (!(share > 0)) continue;
      // A point that is set in the plane of a ceiling still shines.
      const far = isSun ? undefined : 1 - RAY_OFFSET / distance;
      if (this.#caster.isBlocked(x, y, z, towardsX, towardsY, towardsZ, far)) continue;
      const color = isSun ? light.irradiance : light.intensity;
      for (let channel = 0; channel < 3; channel++) channels[at + channel] += share * color[channel];
    }
  }
}
