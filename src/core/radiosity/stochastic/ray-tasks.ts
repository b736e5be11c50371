// All the work that casts rays in bulk. A task's result depends on its arguments alone, so any worker may do it.
import { RayCaster } from '../../geometry/bvh/ray-caster.js';
import type { TriangleBvh } from '../../geometry/bvh/triangle-bvh.js';
import type { Blockers } from '../visibility/blockers.js';
import { DirectLight } from '../visibility/direct-light.js';
import type { LightSources } from '../visibility/light-sources.js';
import {
  FormFactorSampler,
  type EvenRays,
  type GuidedRays,
  type Hits,
  type Rows,
  type GatherSources,
} from './form-factors.js';
import type { Locator } from './mesh/locator.js';

/** What a worker needs of the room. */
export interface TracedRoom {
  bvh: TriangleBvh;
  blockers: Blockers | undefined;
  locator: Locator;
  samples: Float32Array;
}

export class RayTasks {
  #caster: RayCaster | undefined;
  #blockers: Blockers | undefined;
  #sampler!: FormFactorSampler;
  #light!: DirectLight;
  #sources!: GatherSources;

  /** The worker that built the room has a caster already. */
  constructor(caster?: RayCaster) {
    this.#caster = caster;
  }

  setRoom({ bvh, blockers, locator, samples }: TracedRoom): void {
    this.#blockers = blockers;
    this.#sampler = new FormFactorSampler((this.#caster ??= new RayCaster(bvh)), locator, samples);
  }

  setLights(sources: LightSources): void {
    this.#light = new DirectLight(sources, this.#caster!, this.#blockers);
  }

  setSources(sources: GatherSources): void {
    this.#sources = sources;
  }

  sampleDirectLight(receivers: Float32Array): Float32Array {
    return this.#light.sample(receivers);
  }

  castEvenly(rays: EvenRays): Hits {
    return this.#sampler.castEvenly(rays);
  }

  castGuided(rays: GuidedRays): Rows {
    return this.#sampler.castGuided(rays, this.#sources);
  }
}
