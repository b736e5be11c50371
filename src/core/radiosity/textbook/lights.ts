// Direct light by shadow rays. Hemicubes cannot shoot from a sun or a point light, and the mesh must know where the shadows
// of lamps will fall before it can be divided there.
import type { RayCaster } from '../../geometry/bvh/ray-caster.js';
import { vectorAt } from '../../geometry/vector.js';
import { forEachInSlices, stepsOf } from '../../slices.js';
import type { Work } from '../../work.js';
import type { Light } from '../scene/lights.js';
import { channelSum, type Rgb, type Scene } from '../scene/scene.js';
import { DirectLight } from '../visibility/direct-light.js';
import {
  findLightSources,
  skyRadiance,
  type Illumination,
  type LightSources,
} from '../visibility/light-sources.js';
import { Surface } from '../visibility/surface.js';
import { RAY_OFFSET } from '../visibility/tolerances.js';
import type { FormFactors } from './form-factors.js';
import { pointOn } from './mesh/facets.js';
import type { ElementNode } from './mesh/subdivision.js';
import type { Substructure } from './substructure.js';

/** Enough to tell a penumbra from full light and from full shadow. */
const SHADOW_RAYS = 16;
/** Every sample aims its rays at the same points of a lamp (see `Receiver`). */
const SHIFT = 0.5;
/** Corners are sampled this share of the way to the centroid, so that they are on their own side of a wall. */
const INSET = 0.02;
/** With this share for the centre and the rest for the corners, a rectangle's mean is exact for quadratics. */
const CENTER_SHARE = 2 / 3;

const step = stepsOf('sample', { surface: 1, caster: 3, elements: 4, sky: 40 });

export class LightSampler {
  readonly #sources: LightSources;
  readonly #light: DirectLight;

  private constructor(sources: LightSources, caster: RayCaster) {
    this.#sources = sources;
    this.#light = new DirectLight(sources, caster);
  }

  static *of(scene: Scene, illumination: Illumination): Work<LightSampler> {
    const surface = yield* step('surface', Surface.of(scene));
    const { caster } = yield* step('caster', surface.buildCaster());
    return new LightSampler(findLightSources(surface, illumination), caster);
  }

  /** The brightness of the direct light at an element's centre, and then at each of its corners. */
  brightnessOn(element: ElementNode): number[] {
    const { weights } = this.#sources;
    return this.#sample(element).map((channels) =>
      channels.reduce((sum, amount, channel) => sum + amount * weights[channel], 0),
    );
  }

  /** The mean irradiance on an element from suns and points. */
  punctualLightOn(element: ElementNode): Rgb {
    if (this.#sources.punctual.length === 0) return [0, 0, 0];
    const [center, ...corners] = this.#sample(element).map((channels) => vectorAt(channels.subarray(-3), 0));
    return center.map(
      (value, channel) =>
        CENTER_SHARE * value +
        ((1 - CENTER_SHARE) * corners.reduce((sum, corner) => sum + corner[channel], 0)) / corners.length,
    ) as Rgb;
  }

  #sample({ facet, outline, u, v }: ElementNode): Float32Array[] {
    const places = [[u, v]];
    for (let at = 0; at < outline.length; at += 2)
      places.push([outline[at] + INSET * (u - outline[at]), outline[at + 1] + INSET * (v - outline[at + 1])]);
    const receivers = places.flatMap(([u, v]) => [
      ...pointOn(facet, u, v, RAY_OFFSET),
      ...facet.normal,
      SHADOW_RAYS,
      SHIFT,
    ]);
    const channels = this.#light.sample(new Float32Array(receivers));
    const size = this.#sources.weights.length;
    return places.map((_, place) => channels.subarray(size * place, size * (place + 1)));
  }
}

/**
 * Packed RGB irradiance on each element from suns, skies and point lights, or nothing if there are none. A patch sees
 * the sky in its empty cells.
 */
export function* irradianceFromLights(
  { elements, patches, patchOf }: Substructure,
  formFactors: FormFactors,
  sampler: LightSampler,
  lights: Light[],
): Work<Float64Array | undefined> {
  if (lights.length === 0) return undefined;
  const irradiance = new Float64Array(3 * elements.length);
  yield* step(
    'elements',
    forEachInSlices('sample', elements, 256, (element, index) =>
      irradiance.set(sampler.punctualLightOn(element), 3 * index),
    ),
  );
  const sky = skyRadiance(lights);
  if (channelSum(sky) === 0) return irradiance;
  const skyFactors: number[] = [];
  yield* step(
    'sky',
    forEachInSlices('sample', patches, 1, (_, patch) => skyFactors.push(formFactors.rowOf(patch).sky)),
  );
  return irradiance.map(
    (value, at) => value + Math.PI * sky[at % 3] * skyFactors[patchOf[Math.floor(at / 3)]],
  );
}
