// From a scene as it came, and the settings of a page or of the command, to what a solver lights.
import { firstAndMore } from '../formats/mesh/mesh-parts.js';
import type { RoomFile } from './files/read-room.js';
import type { Quality } from './options.js';
import { PANEL_MATERIAL, withGlassAsLamps, withPanels } from './scene/added-lamps.js';
import { applyEdits } from './scene/edited-materials.js';
import { parseLamps, parseSky, parseSun, type LIGHTING_MODES } from './scene/light-settings.js';
import type { Light } from './scene/lights.js';
import { parseEdits } from './scene/material-edits.js';
import { channelSum, emits, WHITEST, type Material, type Rgb, type Scene } from './scene/scene.js';
import { MOST_LOST_ON_BACKS, withFileSides, type Survey } from './survey/findings.js';

/** As the attributes of the same names. */
export interface LightSettings {
  lighting?: (typeof LIGHTING_MODES)[number];
  sun?: string;
  sky?: string;
  lamps?: string;
  materials?: string;
  quality?: Quality;
}

export interface PreparedScene {
  /** With its sides chosen, and any panels added. */
  scene: Scene;
  materials: Material[];
  lights: Light[];
  /** If the room had no light: the sun and the sky that it was given, as settings. */
  added?: { sun: string; sky: string };
  warnings: string[];
}

/** A faintly blue white, of about the strength for which `DEFAULT_SUN_STRENGTH` is chosen. */
const ADDED_SKY = '0.95 0.97 1';

/** Light never dies away where each bounce keeps more than this, and over half of it lands on pure white. */
const MOST_KEPT = 0.98;
/** Above the linear value of every sRGB byte but 255. */
const PURE_WHITE = 0.998;

/** Lowers reflectances of 1 where the room would never settle. */
function withoutEndlessLight(materials: Material[], { landings }: Survey): Material[] {
  const keptBy = (channel: number, least: number): number =>
    landings.reduce((sum, share, index) => {
      const reflectance = materials[index].reflectance[channel];
      return sum + (reflectance >= least ? share[channel] * reflectance : 0);
    }, 0);
  const isEndless = [0, 1, 2].map(
    (channel) => keptBy(channel, 0) > MOST_KEPT && keptBy(channel, PURE_WHITE) > 0.5,
  );
  return materials.map((material) => {
    const isTooHigh = (value: number, channel: number): boolean => isEndless[channel] && value >= PURE_WHITE;
    if (!material.reflectance.some(isTooHigh)) return material;
    const reflectance = material.reflectance.map((value, channel) =>
      isTooHigh(value, channel) ? WHITEST : value,
    );
    return { ...material, reflectance: reflectance as Rgb };
  });
}

function lightsOf(
  { lights: own = [] }: Scene,
  { up }: Survey,
  { sun, sky, lamps = '' }: LightSettings,
): Light[] {
  return [
    ...own.filter(({ type }) => !(sun && type === 'sun')),
    ...[parseSun(sun ?? '', up), parseSky(sky ?? '')].filter((light) => light !== undefined),
    ...(parseLamps(lamps) ?? []),
  ];
}

const keepsFileSides = ({ lighting, quality }: LightSettings): boolean =>
  lighting === 'file' || quality === 'textbook';

/** Panels are there if they are added or asked for by name. */
const namesPanels = ({ materials = '' }: LightSettings): boolean =>
  !!parseEdits(materials)?.some(({ name, emission }) => emission && name === PANEL_MATERIAL.name);

const lampsNamedIn = ({ materials = '' }: LightSettings): string[] =>
  parseEdits(materials)?.flatMap(({ name, emission }) =>
    emission && channelSum(emission) > 0 ? name : [],
  ) ?? [];

const setsLight = (settings: LightSettings): boolean =>
  !!(settings.sun || settings.sky || settings.lamps) ||
  namesPanels(settings) ||
  lampsNamedIn(settings).length > 0;

/** All that makes one variant's faces differ from another's. */
interface Choices {
  fileSides: boolean;
  panels: boolean;
  glowingGlass: number[];
}

/** One scene under any settings. It gives the same `Scene` object whenever it can, so that a solver keeps its mesh. */
export class SceneVariants {
  readonly scene: Scene;
  readonly survey: Survey;
  readonly #variants = new Map<string, Scene>();

  /** A saved room stays as it was lit, under the settings that it was saved with. */
  constructor({ scene, saved, settings }: Pick<RoomFile, 'scene' | 'saved' | 'settings'>, survey: Survey) {
    this.scene = scene;
    this.survey = survey;
    if (!saved || (saved.scene.panelCount && settings.up !== survey.up)) return;
    const choices = this.#choose({ ...settings, ...saved.options }, !!saved.scene.panelCount);
    this.#variants.set(JSON.stringify(choices), saved.scene);
  }

  /** Throws if `materials` names what the scene lacks. */
  prepare(settings: LightSettings): PreparedScene {
    const { survey } = this;
    const addsLight = settings.lighting !== 'file' && !survey.hasLight && !setsLight(settings);
    const canHavePanels =
      survey.panels.length > 0 && !this.scene.materials.some(({ name }) => name === PANEL_MATERIAL.name);
    const hasPanels = canHavePanels && (addsLight || namesPanels(settings));
    const added = addsLight ? { sun: survey.sun.join(' '), sky: ADDED_SKY } : undefined;

    const scene = this.#variant(this.#choose(settings, hasPanels));
    const edited = applyEdits(scene.materials, settings.materials ?? '');
    const materials = withoutEndlessLight(edited, survey);
    const lights = lightsOf(scene, survey, added ?? settings);
    const lowered = materials.filter((material, index) => material !== edited[index]);
    const isDark = lights.length === 0 && !scene.materials.some(emits) && !materials.some(emits);
    const losesLight = keepsFileSides(settings) && survey.lightOnBacks >= MOST_LOST_ON_BACKS;
    const warnings = [
      added &&
        `${scene.name} has no light to see it by, so it was given ${hasPanels ? 'sun, sky and ceiling panels' : 'sun and sky'}.`,
      isDark && `Nothing in ${scene.name} emits light. Give a material a Ke, or set a sun or a sky.`,
      lowered.length > 0 &&
        `The light would never die away, so a reflectance of 1 was lowered to ${WHITEST}: ${firstAndMore(lowered.map(({ name }) => name))}.`,
      losesLight &&
        `About ${Math.round(10 * survey.lightOnBacks) * 10}% of the light lands on the backs of faces, which absorb it. Some may be flipped.`,
    ].filter((warning) => typeof warning === 'string');
    return { scene, materials, lights, added, warnings };
  }

  /** Once any light is set, none is added. So a user's change to one light writes out the others that were added. */
  keepingAddedLight(
    change: LightSettings,
    before: LightSettings,
    { scene, added }: PreparedScene,
  ): LightSettings {
    const after = { ...before, ...change };
    if (!setsLight(after) && !namesPanels(before)) return change;
    if (!scene.panelCount || namesPanels(after)) return { ...added, ...change };
    const panels = `${PANEL_MATERIAL.name} Ke ${PANEL_MATERIAL.emission.join(' ')}`;
    return { ...added, ...change, materials: [after.materials, panels].filter(Boolean).join('; ') };
  }

  #variant(choices: Choices): Scene {
    const key = JSON.stringify(choices);
    if (!this.#variants.has(key)) {
      const { sides, panels } = this.survey;
      let scene = sides
        ? { ...this.scene, sides: choices.fileSides ? withFileSides(sides) : sides }
        : this.scene;
      if (choices.glowingGlass.length > 0) scene = withGlassAsLamps(scene, choices.glowingGlass);
      this.#variants.set(key, choices.panels ? withPanels(scene, panels) : scene);
    }
    return this.#variants.get(key)!;
  }

  #choose(settings: LightSettings, panels: boolean): Choices {
    const lamps = lampsNamedIn(settings);
    return {
      fileSides: keepsFileSides(settings) && !!this.survey.sides,
      panels,
      glowingGlass: this.scene.materials.flatMap(({ name, isGlass }, index) =>
        isGlass && lamps.includes(name) ? index : [],
      ),
    };
  }
}
