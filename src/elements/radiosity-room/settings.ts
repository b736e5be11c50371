import type { Box } from '../../core/geometry/bounds.js';
import { distance } from '../../core/geometry/vector.js';
import { EDITS_SYNTAX, parseEdits } from '../../core/radiosity/scene/material-edits.js';
import {
  DEFAULT_SUBDIVISIONS,
  HEMICUBE_RANGE,
  PATCH_LAYOUTS,
  QUALITIES,
  SIZE_RANGE,
  SUBDIVISION_RANGE,
} from '../../core/radiosity/options.js';
import {
  LAMPS_SYNTAX,
  LIGHTING_MODES,
  parseLamps,
  parseSky,
  parseSun,
  SKY_SYNTAX,
  SUN_SYNTAX,
} from '../../core/radiosity/scene/light-settings.js';
import { ROOM_PRESETS } from '../../core/radiosity/scene/preset-names.js';
import { compareAsSetting, comparisonSettings } from '../comparison/settings.js';
import { figureSettings } from '../figure/settings/common-settings.js';
import {
  choiceSetting,
  flagSetting,
  numberSetting,
  textSetting,
  type SettingValue,
} from '../figure/settings/settings.js';
import { viewingSettings } from '../radiosity/settings.js';
import { parsePlace } from './inspected-place.js';

const isTextbook = (values: Record<string, SettingValue>): boolean => values.quality === 'textbook';

const textbookKnob = { default: undefined, logarithmic: true, panel: isTextbook } as const;

export const settings = figureSettings(
  {
    holds: 'room',
    presets: ROOM_PRESETS,
    overlays: ['patches', 'elements', 'shooter', 'unshot', 'ambient'],
    tools: ['play', 'step', 'stop', 'walk'],
  },
  {
    quality: choiceSetting({
      label: 'Quality',
      description:
        'Textbook is plain progressive refinement, with its knobs. Standard and high cast rays, and light rooms of any size.',
      options: QUALITIES,
      default: 'standard',
    }),
    hemicube: numberSetting({
      label: 'Hemicube',
      description:
        'For textbook: cells along the top, rounded up to an even number. 4 gives 4 × 4 on top and 4 × 2 on each side. When absent, 200.',
      ...textbookKnob,
      ...HEMICUBE_RANGE,
      integer: true,
      slider: [4, 400],
    }),
    patches: choiceSetting({
      label: 'Patches',
      description:
        "For textbook: cut the faces by a grid, or take each of the scene's faces as one patch, in order.",
      options: PATCH_LAYOUTS,
      default: 'grid',
      panel: isTextbook,
    }),
    patchSize: numberSetting({
      label: 'Patch size',
      description:
        "For textbook: the longest side of a patch, which shoots, in the scene's unit. When absent, there are about 250.",
      ...textbookKnob,
      ...SIZE_RANGE,
      slider: [0.1, 2],
    }),
    elementSize: numberSetting({
      label: 'Element size',
      description:
        "For textbook: the longest side of an element, which receives, in the scene's unit. When absent, half a patch's.",
      ...textbookKnob,
      ...SIZE_RANGE,
      slider: [0.04, 2],
    }),
    subdivisions: numberSetting({
      label: 'Subdivisions',
      description:
        "For textbook: how many times an element's sides may be halved where the light changes quickly.",
      ...SUBDIVISION_RANGE,
      default: DEFAULT_SUBDIVISIONS,
      integer: true,
      panel: isTextbook,
    }),
    normalizeFormFactors: flagSetting({
      label: 'Normalise',
      description:
        "For textbook: divide form factors by the sum of all the cells' weights, whether they see anything or not.",
      panel: isTextbook,
    }),
    displayEvery: numberSetting({
      label: 'Display every',
      description: 'Shots between pictures. When absent, there are a few pictures a second.',
      default: undefined,
      min: 1,
      max: 1e9,
      integer: true,
      slider: [1, 1000],
      logarithmic: true,
    }),
    stopAfter: numberSetting({
      label: 'Stop after',
      description:
        'The number of shots after which to stop. When absent, it goes on until the light has settled.',
      default: undefined,
      min: 0,
      max: 1e9,
      integer: true,
      slider: [1, 3000],
      logarithmic: true,
    }),
    ...viewingSettings,
    ...comparisonSettings,
    compareAs: compareAsSetting('form-factors', 'radiosity'),
    lighting: choiceSetting({
      label: 'Lighting',
      description:
        'With auto, a room that has no light is given some, and faces are lit on the side that is in the room. With file, neither is done.',
      options: LIGHTING_MODES,
      default: 'auto',
    }),
    sun: textSetting({
      label: 'Sun',
      description:
        'Degrees clockwise from north and above the horizon, and perhaps the irradiance on a face turned to it, which is 5 when absent.',
      accepts: SUN_SYNTAX,
      isValid: (text) => !!parseSun(text),
    }),
    sky: textSetting({
      label: 'Sky',
      description:
        'The radiance that comes from every direction in which the scene is open, in the scale of Ke.',
      accepts: SKY_SYNTAX,
      isValid: (text) => !!parseSky(text),
    }),
    lamps: textSetting({
      label: 'Lamps',
      description:
        'Point lights, each with its place and its intensity, such as "0 2 0 3 3 2.5". The panel writes it.',
      accepts: LAMPS_SYNTAX,
      isValid: (text) => !!parseLamps(text),
      panel: false,
    }),
    materials: textSetting({
      label: 'Materials',
      description:
        'Changes to the scene\'s colours and lamps, such as "red Kd 0.1 0.2 0.7; lamp Ke 20 20 20". The panel writes it.',
      accepts: EDITS_SYNTAX,
      isValid: (text) => parseEdits(text) !== undefined,
      panel: false,
    }),
    inspect: textSetting({
      label: 'Inspect',
      description: 'Show the hemicube and form factors of the patch nearest to this point. A click sets it.',
      accepts: '"x y z", or "x y z nx ny nz" for a patch that faces that way',
      isValid: (text) => !!parsePlace(text),
      panel: false,
    }),
  },
);

/** The settings that decide what light there is. */
export const LIGHT_SETTINGS = ['lighting', 'sun', 'sky', 'lamps', 'materials'] as const;

/** Sizes are in the scene's unit, so their sliders follow its box. For `cornell` they are about those above. */
export function sizeSliders({ min, max }: Box): Record<string, [number, number]> {
  const diagonal = distance(min, max);
  return { patchSize: [diagonal / 35, diagonal / 1.7], elementSize: [diagonal / 90, diagonal / 1.7] };
}
