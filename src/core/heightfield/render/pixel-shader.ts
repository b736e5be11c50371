import { MATERIAL, SHAPE_SIZE } from '../../kernels/trace-shapes-layout.js';
import { forEachIndex } from '../../slices.js';
import { markTransferable } from '../../threads/protocol.js';
import type { Work } from '../../work.js';
import type { PreparedTerrain } from '../prepared-terrain.js';
import type { PreparedScene, Rgb } from '../scene/scene.js';
import type { Strip, StripRequest } from './film.js';
import { GroundColor, type MapLayers } from './ground-color.js';
import { Lighting } from './lighting.js';
import { heatTable, MAX_HEAT_STEPS, WALL } from './palette.js';
import { coloringOf, type RenderSettings } from './render-settings.js';
import { SceneIntersector, type HitKind } from './scene-intersector.js';

/** The terrain's shares of direct and of ambient light, where the scene gives none. */
const DIFFUSE = 0.8;
const AMBIENT = 0.6;
/** The walls round a terrain are not lit. They have this shade, darker by the contrast in the east and lighter in the west. */
const WALL_SHADE = 0.82;
const WALL_CONTRAST = 0.14;

/** Most of a sky's change of colour lies near the horizon. There it is so many times faster than if it were even. */
const HORIZON_RATE = 3;

/** Colours the pixels of one picture. */
export class PixelShader {
  readonly intersector: SceneIntersector;
  readonly lighting: Lighting;

  readonly #scene: PreparedScene;
  readonly #settings: RenderSettings;
  readonly #ground: GroundColor;
  /** For the heat map, which shows how many steps each pixel took: the colour of each count. */
  readonly #heat: Float32Array | undefined;
  readonly #terrainDiffuse: number;
  readonly #terrainAmbient: number;
  readonly #background: Rgb | undefined;
  /** The current pixel, premultiplied by its alpha. */
  #red = 0.5;
  #green = 0.5;
  #blue = 0.5;
  #alpha = 0.5;

  constructor(
    terrain: PreparedTerrain,
    scene: PreparedScene,
    settings: RenderSettings,
    layers: MapLayers = {},
  ) {
    const { terrain: style = {} } = scene;
    const showsSteps = coloringOf(settings, style) === 'steps';
    this.#scene = scene;
    this.#settings = settings;
    this.intersector = new SceneIntersector(terrain, scene, settings, showsSteps);
    this.lighting = new Lighting(this.intersector, scene, settings);
    this.#ground = new GroundColor(terrain.ground.box, style, layers, settings);
    this.#heat = showsSteps ? heatTable() : undefined;
    this.#terrainDiffuse = style.diffuse ?? DIFFUSE;
    this.#terrainAmbient = style.ambient ?? AMBIENT;
    this.#background = settings.cutOut || showsSteps ? undefined : scene.background;
  }

  /** One pass, which is one sample for each pixel, over some columns. They are whole because QAEB traces them upwards. */
  *renderStrip({ pass, left, width }: StripRequest): Work<Strip> {
    const { intersector } = this;
    const pixels = new Uint8ClampedArray(4 * width * this.#settings.height);
    const strip = { pixels, rays: 0, hits: 0, steps: 0, ms: 0 };
    yield* forEachIndex('render', width, 1, (column) => {
      const start = performance.now();
      // Another strip of the same picture may have had a turn since the last column.
      intersector.rays = intersector.hits = intersector.terrain.steps = 0;
      this.#renderColumn(left + column, pass, pixels, 4 * column, 4 * width);
      strip.ms += performance.now() - start;
      strip.rays += intersector.rays;
      strip.hits += intersector.hits;
      strip.steps += intersector.terrain.steps;
    });
    return markTransferable(strip);
  }

  #renderColumn(column: number, pass: number, pixels: Uint8ClampedArray, start: number, pitch: number): void {
    const { intersector, lighting } = this;
    const showsSteps = this.#heat !== undefined;
    const isHazy = this.#scene.haze !== undefined;
    intersector.startColumn(column, pass);
    for (let row = this.#settings.height - 1; row >= 0; row--) {
      const stepsBefore = showsSteps ? intersector.terrain.steps : 0;
      const hitKind = intersector.tracePixel(row);
      // The heat map counts the same rays in every pass: the eye's, and one to each light.
      if (hitKind === 'terrain' || hitKind === 'object') lighting.compute(column, row, showsSteps ? 0 : pass);
      if (showsSteps) this.#shadeSteps(intersector.terrain.steps - stepsBefore);
      else if (hitKind === 'nothing') this.#red = this.#green = this.#blue = this.#alpha = 0;
      else if (hitKind === 'wall') this.#shadeWall();
      else this.#shadeSurface(hitKind, pass);
      if (isHazy && !showsSteps) this.#applyHaze();
      if (this.#background !== undefined && this.#alpha < 1) this.#addBackground(this.#background);
      const at = start + row * pitch;
      pixels[at] = 255 * this.#red;
      pixels[at + 1] = 255 * this.#green;
      pixels[at + 2] = 255 * this.#blue;
      pixels[at + 3] = 255 * this.#alpha;
    }
  }

  #shadeSteps(steps: number): void {
    const at = 3 * Math.min(steps, MAX_HEAT_STEPS);
    this.#alpha = steps > 0 ? 1 : 0;
    this.#red = this.#alpha * this.#heat![at];
    this.#green = this.#alpha * this.#heat![at + 1];
    this.#blue = this.#alpha * this.#heat![at + 2];
  }

  #shadeWall(): void {
    const shade = WALL_SHADE - WALL_CONTRAST * this.intersector.walls!.facing;
    this.#red = shade * WALL[0];
    this.#green = shade * WALL[1];
    this.#blue = shade * WALL[2];
    this.#alpha = 1;
  }

  /** Lambert's law: colour × (ambient light + Σ light × cos θ), each with the material's own share. */
  #shadeSurface(hitKind: HitKind, pass: number): void {
    const { intersector, lighting } = this;
    let red, green, blue;
    let diffuse = this.#terrainDiffuse;
    let ambient = this.#terrainAmbient;
    if (hitKind === 'terrain') {
      this.#ground.compute(intersector, pass);
      ({ red, green, blue } = this.#ground);
    } else {
      const { shapes } = this.#scene;
      const at = SHAPE_SIZE * intersector.object + MATERIAL;
      red = shapes[at];
      green = shapes[at + 1];
      blue = shapes[at + 2];
      diffuse = shapes[at + 3];
      ambient = shapes[at + 4];
    }
    ambient *= lighting.ambientShare;
    this.#red = red * (ambient * lighting.ambient[0] + diffuse * lighting.red);
    this.#green = green * (ambient * lighting.ambient[1] + diffuse * lighting.green);
    this.#blue = blue * (ambient * lighting.ambient[2] + diffuse * lighting.blue);
    this.#alpha = 1;
  }

  /** Haze makes a surface transparent, so that the background shows through it. */
  #applyHaze(): void {
    const transmittance = Math.exp(-this.intersector.ray.far / this.#scene.haze!);
    this.#red = Math.min(1, this.#red) * transmittance;
    this.#green = Math.min(1, this.#green) * transmittance;
    this.#blue = Math.min(1, this.#blue) * transmittance;
    this.#alpha *= transmittance;
  }

  #addBackground(horizon: Rgb): void {
    const { zenith = horizon } = this.#scene;
    const sine = Math.max(0, this.intersector.ray.directionZ * this.#settings.exaggeration);
    const towardsZenith = (HORIZON_RATE * sine) / (1 + (HORIZON_RATE - 1) * sine);
    const share = 1 - this.#alpha;
    this.#red += share * (horizon[0] + (zenith[0] - horizon[0]) * towardsZenith);
    this.#green += share * (horizon[1] + (zenith[1] - horizon[1]) * towardsZenith);
    this.#blue += share * (horizon[2] + (zenith[2] - horizon[2]) * towardsZenith);
    this.#alpha = 1;
  }
}
