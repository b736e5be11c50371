import type { Box } from '../../geometry/bounds.js';
import { focalLength } from '../../geometry/camera.js';
import { sampleTexels, type Drape } from '../map/drape.js';
import type { LineIndex } from '../map/line-index.js';
import type { OverlayIndex } from '../map/overlay-index.js';
import type { Rgb, TerrainStyle } from '../scene/scene.js';
import { Footprint } from './footprint.js';
import {
  CASING,
  CONTOUR,
  hasSeaFloor,
  PLAIN,
  ROCK,
  SEA_SURFACE,
  TINT_COUNT,
  tintTable,
  TRACK,
} from './palette.js';
import { coloringOf, type RenderSettings } from './render-settings.js';
import type { SceneIntersector } from './scene-intersector.js';

/** Slopes, as rise over run squared, between which ground turns to bare rock: from 30° to 55°. */
const ROCK_STARTS = 1 / 3;
const ROCK_ONLY = 2;
/** Even a cliff keeps some of its height's tint. */
const MOST_ROCK = 0.7;
/** Surveys such as SRTM write the sea as exactly 0 m. In a terrain of fewer metres across, 0 is ordinary ground. */
const NARROWEST_COAST = 1000;
/** Nor is it sea in a terrain that rises no higher than this, such as a blank grid. */
const LOWEST_COAST = 1;
/** In metres. It covers the rounding of a hit. */
const SEA_LEVEL_TOLERANCE = 1e-4;

// Half widths, in CSS pixels. The pale casing round a line sets it off from any ground.
const LINE_RADIUS = 1.3;
const POINT_RADIUS = 3.2;
const CASING_WIDTH = 0.7;
const CONTOUR_RADIUS = 0.35;
/** As on a map, every fifth contour is drawn twice as heavy. */
const INDEX_CONTOUR = 5;
const CONTOUR_OPACITY = 0.7;
/** Contours fade where they come closer together than this many CSS pixels, or a cliff would turn solid brown. */
const CROWDED_CONTOURS = 4;

export interface MapLayers {
  drape?: Drape;
  overlay?: OverlayIndex;
}

/** The colour of the ground before it is lit: its tint, then the drape, the contours and the overlay over that. */
export class GroundColor {
  red = 0.5;
  green = 0.5;
  blue = 0.5;

  readonly #tints: Float32Array;
  readonly #lowest: number;
  readonly #tintsPerMeter: number;
  /** Rock shows only above this height. */
  readonly #rockFrom: number;
  readonly #showsSea: boolean;
  readonly #footprint: Footprint | undefined;
  readonly #drape: Drape | undefined;
  readonly #lines: LineIndex | undefined;
  readonly #points: LineIndex | undefined;
  readonly #contourInterval: number;
  readonly #lineScale: number;
  /** The drape's north-west corner in metres, and its finest texels per metre. */
  readonly #drapeWest: number = 0.5;
  readonly #drapeNorth: number = 0.5;
  readonly #texelsPerMeterX: number = 0.5;
  readonly #texelsPerMeterY: number = 0.5;

  constructor(
    { min, max }: Box,
    style: TerrainStyle,
    { drape, overlay }: MapLayers,
    settings: RenderSettings,
  ) {
    const isSingle = coloringOf(settings, style) === 'single';
    const tints = isSingle ? [settings.color ?? style.color ?? PLAIN] : style.tints;
    this.#tints = tintTable(min[2], max[2], tints);
    this.#lowest = min[2];
    this.#tintsPerMeter = max[2] > min[2] ? (TINT_COUNT - 1) / (max[2] - min[2]) : 0;
    this.#rockFrom = isSingle ? Infinity : !tints && hasSeaFloor(min[2], max[2]) ? 0 : -Infinity;
    this.#showsSea = !tints && max[0] - min[0] > NARROWEST_COAST && max[2] > LOWEST_COAST;
    this.#drape = drape;
    this.#lines = overlay?.lines;
    this.#points = overlay?.points;
    this.#contourInterval = settings.contourInterval ?? 0;
    this.#lineScale = settings.lineScale ?? 1;
    const isPlain = !drape && !overlay && !settings.contourInterval;
    this.#footprint = isPlain ? undefined : new Footprint(focalLength(settings), settings.exaggeration);
    if (!drape) return;
    const { left, top, right, bottom } = drape.window;
    this.#drapeWest = (2 * left - 1) * max[0];
    this.#drapeNorth = (1 - 2 * top) * max[1];
    this.#texelsPerMeterX = drape.levels[0].width / (2 * max[0] * (right - left));
    this.#texelsPerMeterY = drape.levels[0].height / (2 * max[1] * (bottom - top));
  }

  /** At the terrain that the eye's ray has just met. */
  compute(intersector: SceneIntersector, pass: number): void {
    const footprint = this.#footprint;
    if (footprint === undefined) return this.#tint(intersector);
    footprint.measure(intersector);
    const texel = this.#drape === undefined ? 0 : this.#drapeAt(this.#drape, footprint, pass);
    const transparency = 1 - (texel >>> 24) / 255;
    if (transparency > 0) this.#tint(intersector);
    this.red = transparency * this.red + (texel & 255) * (1 / 255);
    this.green = transparency * this.green + ((texel >> 8) & 255) * (1 / 255);
    this.blue = transparency * this.blue + ((texel >> 16) & 255) * (1 / 255);
    if (this.#contourInterval > 0) this.#drawContour(intersector, footprint);
    if (this.#lines !== undefined) this.#drawNearest(this.#lines, footprint, LINE_RADIUS);
    if (this.#points !== undefined) this.#drawNearest(this.#points, footprint, POINT_RADIUS);
  }

  #tint({ z, hit }: SceneIntersector): void {
    const tints = this.#tints;
    const at = 3 * Math.max(0, Math.min(TINT_COUNT - 1, ((z - this.#lowest) * this.#tintsPerMeter) | 0));
    this.red = tints[at];
    this.green = tints[at + 1];
    this.blue = tints[at + 2];
    const steepness = hit.slopeX * hit.slopeX + hit.slopeY * hit.slopeY - ROCK_STARTS;
    if (this.#showsSea && Math.abs(z) < SEA_LEVEL_TOLERANCE) this.#cover(SEA_SURFACE, 1);
    else if (steepness > 0 && z > this.#rockFrom)
      this.#cover(ROCK, MOST_ROCK * Math.min(1, steepness / (ROCK_ONLY - ROCK_STARTS)));
  }

  #cover(color: Rgb, share: number): void {
    this.red += (color[0] - this.red) * share;
    this.green += (color[1] - this.green) * share;
    this.blue += (color[2] - this.blue) * share;
  }

  /**
   * The first pass reads the level whose texels are nearest in size to the footprint. Later passes read one level
   * finer, since their mean over the pixel blurs the drape too.
   */
  #drapeAt({ levels }: Drape, footprint: Footprint, pass: number): number {
    const x = (footprint.x - this.#drapeWest) * this.#texelsPerMeterX;
    const y = (this.#drapeNorth - footprint.y) * this.#texelsPerMeterY;
    const { width, height } = levels[0];
    if (!(x > -1 && y > -1 && x < width + 1 && y < height + 1)) return 0;
    const texels =
      footprint.longest *
      Math.max(this.#texelsPerMeterX, this.#texelsPerMeterY) *
      (pass === 0 ? Math.SQRT2 : Math.SQRT1_2);
    // The whole part of log₂ of that.
    const level = Math.min(levels.length - 1, 31 - Math.clz32(Math.max(1, Math.min(texels, 1 << 30))));
    // In 256ths of a texel, from the first one's centre.
    return sampleTexels(levels[level], ((256 * x) >> level) - 128, ((256 * y) >> level) - 128);
  }

  #drawContour(
    { z, hit: { slopeX, slopeY } }: SceneIntersector,
    { xx, xy, yy, determinant }: Footprint,
  ): void {
    const intervals = z / this.#contourInterval;
    const nearest = Math.round(intervals);
    // The most that the height changes over one pixel.
    const risePerPixel = Math.sqrt(
      (yy * slopeX * slopeX - 2 * xy * slopeX * slopeY + xx * slopeY * slopeY) / determinant,
    );
    const pixelsApart = this.#contourInterval / risePerPixel;
    const weight = nearest % INDEX_CONTOUR === 0 ? 2 : 1;
    const radius = weight * CONTOUR_RADIUS * this.#lineScale;
    const coverage = Math.min(1, 2 * radius, radius + 0.5 - Math.abs(intervals - nearest) * pixelsApart);
    // Level ground, such as a lake, has no contours: its coverage is NaN or negative.
    if (coverage > 0)
      this.#cover(
        CONTOUR,
        CONTOUR_OPACITY *
          coverage *
          Math.min(1, (weight * pixelsApart) / (CROWDED_CONTOURS * this.#lineScale)),
      );
  }

  #drawNearest(index: LineIndex, footprint: Footprint, cssRadius: number): void {
    const inner = cssRadius * this.#lineScale;
    const outer = (cssRadius + CASING_WIDTH) * this.#lineScale;
    // The edge of each is blended over one pixel.
    index.measure(footprint, outer + 0.5, Math.max(0, inner - 0.5));
    if (index.distance >= outer + 0.5) return;
    this.#cover(CASING, Math.min(1, outer + 0.5 - index.distance));
    this.#cover(TRACK, Math.max(0, Math.min(1, inner + 0.5 - index.distance)));
  }
}
