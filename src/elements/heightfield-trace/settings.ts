import { sideFor } from '../../core/heightfield/generate/diamond-square.js';
import {
  CELL_SIZE_SYNTAX,
  COLORINGS,
  EXAGGERATION_SYNTAX,
  FRACTAL_PRESETS,
  HEIGHT_RANGE_SYNTAX,
  isCellSize,
  isHeightRange,
  parseExaggeration,
  PRESETS,
  RANGES,
} from '../../core/heightfield/options.js';
import { DEFAULT_SUN, parseSun, SUN_SYNTAX } from '../../core/heightfield/scene/sun.js';
import { TRAVERSALS } from '../../core/heightfield/terrain.js';
import { compareAsSetting, comparisonSettings } from '../comparison/settings.js';
import { figureSettings } from '../figure/settings/common-settings.js';
import {
  choiceSetting,
  colorSetting,
  numberSetting,
  numbersSetting,
  textSetting,
  urlSetting,
  type Setting,
  type SettingValue,
  type ValuesOf,
} from '../figure/settings/settings.js';

type Values = Record<string, SettingValue>;

const isFractal = ({ preset }: Values): boolean => FRACTAL_PRESETS.includes(String(preset));
const usesQaeb = ({ preset, traversal }: Values): boolean => preset === 'qaeb' || traversal === 'qaeb';
const isFile = ({ preset }: Values): boolean => preset === undefined;

const typedResolution = numberSetting({
  label: 'Resolution',
  description:
    'Samples along each side of the preset fractal, rounded up to a power of two plus one. The preset qaeb is exported with as many.',
  ...RANGES.resolution,
  integer: true,
  slider: [3, 2049],
  logarithmic: true,
  panel: ({ preset }) => preset === 'fractal',
});

/** It takes the value that is built. */
const resolution: Setting<number> = {
  ...typedResolution,
  parse(text) {
    const typed = typedResolution.parse(text);
    return typed && sideFor(typed);
  },
};

const exaggeration: Setting<number | 'auto'> = {
  ...numberSetting({
    label: 'Exaggeration',
    description:
      'Stretches the picture upwards. With auto, low relief is made readable; a file that the user opens gets that unless the page sets a number. Cameras, scenes, picks and exports keep true heights.',
    ...RANGES.exaggeration,
    slider: [0.25, 16],
    logarithmic: true,
  }),
  accepts: EXAGGERATION_SYNTAX,
  parse: (text) => parseExaggeration(text) ?? null,
};

export const settings = figureSettings(
  {
    holds: 'grid',
    presets: PRESETS,
    overlays: ['contours', 'scale', 'legend'],
    tools: ['play', 'step', 'compass', 'time'],
    up: 'z',
  },
  {
    drape: urlSetting({
      label: 'Drape',
      holds: 'drape',
      description:
        'A picture to lay over the ground: a GeoTIFF, or a PNG, JPEG or WebP with a world file. One with no georeference is stretched over the terrain.',
    }),
    overlay: urlSetting({
      label: 'Overlay',
      holds: 'overlay',
      description:
        'Lines, outlines and points to draw on the ground, from GPX, KML, KMZ or GeoJSON. Named points get labels.',
    }),
    scene: urlSetting({
      label: 'Scene',
      holds: 'terrain-scene',
      description:
        "A JSON file of point lights and objects, as export('scene') gives. It takes the place of a preset's own.",
    }),
    seed: numberSetting({
      label: 'Seed',
      description: 'Chooses the landscape of the presets fractal, forest and qaeb.',
      ...RANGES.seed,
      integer: true,
      slider: [1, 40],
      panel: isFractal,
    }),
    roughness: numberSetting({
      label: 'Roughness',
      description: 'How much of its amplitude a fractal keeps each time its features halve in size.',
      ...RANGES.roughness,
      slider: [0.2, 0.7],
      panel: isFractal,
    }),
    resolution,
    cellSize: numbersSetting({
      label: 'Cell size',
      description:
        "Ground metres between samples: one number, or eastwards and northwards. When absent, the file's own, or else one that looks natural.",
      accepts: CELL_SIZE_SYNTAX,
      areValid: isCellSize,
      panel: isFile,
    }),
    heightRange: numbersSetting({
      label: 'Height range',
      description:
        "The heights in metres that the lowest and the highest sample get. When absent, the file's own.",
      accepts: HEIGHT_RANGE_SYNTAX,
      areValid: isHeightRange,
      panel: isFile,
    }),
    exaggeration,
    sun: textSetting({
      label: 'Sun',
      description:
        'Azimuth clockwise from the north of the grid, and altitude, in degrees; or an ISO time with its offset, for a terrain with a place on Earth. It shines unless the scene lists lights. The compass and Alt-drag move it.',
      default: DEFAULT_SUN.join(' '),
      accepts: SUN_SYNTAX,
      isValid: (text) => !!parseSun(text),
    }),
    traversal: choiceSetting({
      label: 'Traversal',
      description:
        'How rays find the ground: by skipping through a mipmap, cell by cell, or in strides that grow with distance. The preset qaeb has no grid, so it always strides.',
      options: TRAVERSALS,
      default: 'mipmap',
      panel: ({ preset }) => preset !== 'qaeb',
    }),
    pixelError: numberSetting({
      label: 'Pixel error',
      description:
        'With qaeb, the length of a stride and of the smallest feature, in pixels of the traced picture.',
      ...RANGES.pixelError,
      slider: [0.5, 32],
      logarithmic: true,
      panel: usesQaeb,
    }),
    samples: numberSetting({
      label: 'Samples',
      description:
        'Passes to accumulate. The first has one ray a pixel and hard shadows; the rest add antialiasing, soft sun shadows and sky occlusion.',
      ...RANGES.samples,
      integer: true,
      logarithmic: true,
    }),
    colorBy: choiceSetting({
      label: 'Colour by',
      description:
        'Height and slope, a single colour, or the steps that each pixel takes. When absent, single if a colour is given here or in the scene, and otherwise height.',
      options: COLORINGS,
      default: undefined,
    }),
    color: colorSetting({
      label: 'Colour',
      description: "The terrain's single colour.",
      panel: ({ colorBy }) => colorBy === 'single',
    }),
    normals: choiceSetting({
      label: 'Normals',
      description:
        "For shading: smoothed across cells, or each bilinear patch's own. When absent, as the scene says, or else smooth.",
      options: ['smooth', 'patch'],
      default: undefined,
      panel: (values) => !usesQaeb(values),
    }),
    sides: choiceSetting({
      label: 'Sides',
      description:
        'A block with walls, or an open sheet. When absent, as the scene says, or else walls. A grid with voids on its edge has none.',
      options: ['walls', 'open'],
      default: undefined,
    }),
    ray: numbersSetting({
      label: 'Ray',
      description: 'The pixel whose ray is shown from above and from the side. A click sets it.',
      accepts: '"X Y": shares from 0 to 1 of the width and height, from the top left',
      areValid: (numbers) => numbers.length === 2 && numbers.every((share) => share >= 0 && share <= 1),
      panel: false,
    }),
    ...comparisonSettings,
    compareAs: compareAsSetting('image', 'depth'),
  },
);

export type TraceValues = ValuesOf<typeof settings>;
