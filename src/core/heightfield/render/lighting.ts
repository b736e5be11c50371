import { clamp, cross, lerp, perpendicular, toRadians, type Vec3 } from '../../geometry/vector.js';
import { DEFAULT_SUN } from '../scene/sun.js';
import { DiskSample } from './sampling.js';
import type { PointLight, Rgb, Scene } from '../scene/scene.js';
import type { RenderSettings } from './render-settings.js';
import type { SceneIntersector } from './scene-intersector.js';

/** Warm light and cool shade, as in Imhof's relief maps. Level ground under the default sun about keeps its tint. */
const SUNLIGHT: Rgb = [0.9, 0.85, 0.72];
const SKYLIGHT: Rgb = [0.72, 0.79, 0.95];
/** The ambient light of a scene that has lights of its own, and so no sun or sky. */
const DEFAULT_AMBIENT: Rgb = [0.4, 0.4, 0.4];
/** Several times the real sun's, so that penumbras show at the size of a figure. */
const SUN_RADIUS = toRadians(1.5);
/** The share of the ambient light that still arrives where the sky is hidden, having bounced. */
const BOUNCE = 0.35;

/** What one air mass, the thickness of the atmosphere straight up, takes from red, green and blue. It makes a low sun warm. */
const EXTINCTION: Rgb = [0.006, 0.026, 0.06];
/** A low sun is made brighter, as a longer exposure would make it, but by no more than this factor. */
const MOST_EXPOSURE = 1.7;
/** Between these altitudes of the sun, in degrees, the sky turns from day to night, which is kept light enough to read by. */
const DUSK = [8, -8];
const NIGHT_SKY: Rgb = [0.36, 0.43, 0.66];
/**
 * The sky is brightest overhead and round the sun, so that slopes in shadow keep their form. The three shares add up
 * to about 1 for level ground under the default sun.
 */
const SKY_EVEN = 0.7;
const SKY_OVERHEAD = 0.14;
const SKY_ROUND_SUN = 0.22;

/** The air that the sun shines through, in thicknesses overhead, by the formula of Kasten and Young (1989). */
const airMass = (altitude: number): number =>
  1 / (Math.sin(toRadians(altitude)) + 0.50572 * (altitude + 6.07995) ** -1.6364);

function sunlightAt(altitude: number): Rgb {
  if (altitude < 0) return [0, 0, 0];
  const [, usual] = DEFAULT_SUN;
  const exposure = Math.min(
    MOST_EXPOSURE,
    Math.sqrt(Math.sin(toRadians(usual)) / Math.sin(toRadians(altitude))),
  );
  const extraAir = Math.max(0, airMass(altitude) - airMass(usual));
  return SUNLIGHT.map((part, channel) => exposure * part * Math.exp(-EXTINCTION[channel] * extraAir)) as Rgb;
}

const skylightAt = (altitude: number): Rgb =>
  lerp(SKYLIGHT, NIGHT_SKY, clamp((DUSK[0] - altitude) / (DUSK[0] - DUSK[1]), 0, 1));

export function sunDirection([azimuth, altitude]: RenderSettings['sun']): Vec3 {
  const [around, above] = [toRadians(azimuth), toRadians(altitude)];
  return [Math.sin(around) * Math.cos(above), Math.cos(around) * Math.cos(above), Math.sin(above)];
}

/** The light that reaches the point that a `SceneIntersector` has just found. */
export class Lighting {
  /** Σ light × cos θ, over the lights that the point sees. */
  red = 0.5;
  green = 0.5;
  blue = 0.5;
  /** The share of `ambient` that it gets. */
  ambientShare = 0.5;
  readonly ambient: Rgb;

  readonly #intersector: SceneIntersector;
  readonly #lights: PointLight[];
  readonly #exaggeration: number;
  readonly #sun: Vec3;
  readonly #sunlight: Rgb;
  readonly #sunAcross: Vec3;
  readonly #sunAlong: Vec3;
  readonly #disk = new DiskSample();

  constructor(intersector: SceneIntersector, { lights = [], ambient }: Scene, settings: RenderSettings) {
    this.#intersector = intersector;
    this.#lights = lights;
    this.ambient = ambient ?? (lights.length > 0 ? DEFAULT_AMBIENT : skylightAt(settings.sun[1]));
    this.#exaggeration = settings.exaggeration;
    this.#sun = sunDirection(settings.sun);
    this.#sunlight = sunlightAt(settings.sun[1]);
    this.#sunAcross = perpendicular(this.#sun);
    this.#sunAlong = cross(this.#sun, this.#sunAcross);
  }

  /**
   * Pass 0 casts one hard shadow ray at each light that the point faces. Later ones aim all over the sun's disk, and
   * cast one ray at the sky.
   */
  compute(column: number, row: number, pass: number): void {
    this.red = this.green = this.blue = 0;
    this.ambientShare = 1;
    if (pass > 0) this.#disk.choose(column, row, pass);
    if (this.#lights.length === 0) this.#addSun(pass > 0);
    for (let index = 0; index < this.#lights.length; index++) this.#addPointLight(this.#lights[index]);
    if (pass > 0 && this.#isSkyHidden()) this.ambientShare *= BOUNCE;
  }

  #addSun(isSoft: boolean): void {
    const intersector = this.#intersector;
    const sun = this.#sun;
    const sunAcross = this.#sunAcross;
    const sunAlong = this.#sunAlong;
    const disk = this.#disk;
    const { shadowRay } = intersector;
    const cosine = intersector.normalX * sun[0] + intersector.normalY * sun[1] + intersector.normalZ * sun[2];
    this.ambientShare = SKY_EVEN + SKY_OVERHEAD * intersector.normalZ + SKY_ROUND_SUN * cosine;
    if (cosine <= 0 || sun[2] < 0) return;
    const across = isSoft ? SUN_RADIUS * disk.x : 0;
    const along = isSoft ? SUN_RADIUS * disk.y : 0;
    shadowRay.directionX = sun[0] + sunAcross[0] * across + sunAlong[0] * along;
    shadowRay.directionY = sun[1] + sunAcross[1] * across + sunAlong[1] * along;
    shadowRay.directionZ = sun[2] + sunAcross[2] * across + sunAlong[2] * along;
    shadowRay.far = Infinity;
    // The part of a grazing sun that is under the surface's own horizon is not a shadow cast on it.
    if (
      shadowRay.directionX * intersector.normalX +
        shadowRay.directionY * intersector.normalY +
        shadowRay.directionZ * intersector.normalZ <=
      0
    ) {
      [shadowRay.directionX, shadowRay.directionY, shadowRay.directionZ] = sun;
    }
    if (intersector.isOccluded()) return;
    this.red = this.#sunlight[0] * cosine;
    this.green = this.#sunlight[1] * cosine;
    this.blue = this.#sunlight[2] * cosine;
  }

  #addPointLight({ position, color }: PointLight): void {
    const intersector = this.#intersector;
    const { shadowRay } = intersector;
    const x = position[0] - intersector.x;
    const y = position[1] - intersector.y;
    const z = (position[2] - intersector.z) * this.#exaggeration;
    const alongNormal = intersector.normalX * x + intersector.normalY * y + intersector.normalZ * z;
    if (!(alongNormal > 0)) return;
    const distance = Math.sqrt(x * x + y * y + z * z);
    const scale = 1 / distance;
    shadowRay.directionX = x * scale;
    shadowRay.directionY = y * scale;
    shadowRay.directionZ = z * scale;
    shadowRay.far = distance;
    if (intersector.isOccluded()) return;
    const cosine = alongNormal * scale;
    this.red += color[0] * cosine;
    this.green += color[1] * cosine;
    this.blue += color[2] * cosine;
  }

  /** Casts one ray, distributed by cos θ: a point of the disk, raised onto the hemisphere over the surface. */
  #isSkyHidden(): boolean {
    const intersector = this.#intersector;
    const { shadowRay, normalX, normalY, normalZ } = intersector;
    const { x, y } = this.#disk;
    const z = Math.sqrt(Math.max(0, 1 - x * x - y * y));
    // The tangents are those of Duff et al., "Building an Orthonormal Basis, Revisited".
    const sign = normalZ < 0 ? -1 : 1;
    const a = -1 / (sign + normalZ);
    const b = normalX * normalY * a;
    shadowRay.directionX = x * (1 + sign * normalX * normalX * a) + y * b + z * normalX;
    shadowRay.directionY = x * sign * b + y * (sign + normalY * normalY * a) + z * normalY;
    shadowRay.directionZ = -x * sign * normalX - y * normalY + z * normalZ;
    shadowRay.far = Infinity;
    return intersector.isOccluded();
  }
}
