import { PRIMITIVE_NAMES } from '../../core/geometry/shapes/primitive-names.js';
import { MAX_SECONDS } from '../../core/animation/limits.js';
import { comparisonSettings } from '../comparison/settings.js';
import { animationSettings, figureSettings } from '../figure/settings/common-settings.js';
import {
  choiceSetting,
  colorSetting,
  flagSetting,
  hasWord,
  numberSetting,
  numbersSetting,
  urlSetting,
  wordsSetting,
  type About,
} from '../figure/settings/settings.js';

const MODES = ['morph', 'pose', 'animation'] as const;
export type ModeName = (typeof MODES)[number];

/** The modes that each preset suits. Where `mode` is not set, it is the first of them. */
export const PRESET_MODES: Record<string, ModeName[]> = {
  pair: ['morph'],
  loop: ['pose'],
  screw: ['pose'],
  furniture: ['animation'],
  blank: ['animation', 'pose'],
};

/** The modes that draw each overlay. */
const OVERLAY_MODES: Record<string, ModeName[]> = {
  'gauss-map': ['morph'],
  axis: ['pose'],
  instances: ['pose', 'animation'],
  keys: ['pose', 'animation'],
  path: ['pose', 'animation'],
};

const suitsMode =
  (modes: Record<string, ModeName[]>): NonNullable<About['offers']> =>
  (option, { mode }) =>
    modes[option]?.includes(mode as ModeName) ?? true;

const onlyIn =
  (mode: ModeName): About['panel'] =>
  (values) =>
    values.mode === mode;

const declared = figureSettings(
  {
    holds: 'shape-or-document',
    presets: Object.keys(PRESET_MODES),
    overlays: Object.keys(OVERLAY_MODES),
    tools: ['play', 'shapes', 'edit', 'undo', 'redo'],
  },
  {
    mode: choiceSetting({
      label: 'Mode',
      description:
        'A morph between two shapes, an editor of poses joined by screws, or an editor of moving morphs.',
      options: MODES,
      default: 'morph',
      panel: ({ readonly }) => !readonly,
    }),
    from: urlSetting({
      label: 'From',
      holds: 'shape-or-document',
      description: 'Shape A of the morph mode: a primitive, or a mesh file.',
      builtIns: PRIMITIVE_NAMES,
      default: 'block',
    }),
    to: urlSetting({
      label: 'To',
      holds: 'shape',
      description: 'Shape B of the morph mode: a primitive, or a mesh file.',
      builtIns: PRIMITIVE_NAMES,
      default: 'sphere',
    }),
    t: numberSetting({
      label: 't',
      description: 'How far along the morph, the motion or the whole animation is.',
      default: 0.5,
      min: 0,
      max: 1,
      panel: ({ mode, layout }) => mode !== 'morph' || layout !== 'strip',
    }),
    layout: choiceSetting({
      label: 'Layout',
      description: 'The morph between A and B, at five values of t, or by itself.',
      options: ['triple', 'strip', 'single'],
      default: 'triple',
      panel: onlyIn('morph'),
    }),
    families: wordsSetting({
      label: 'Faces',
      description:
        'Which faces of the morph are drawn: those of A, those of B, and those swept by pairs of edges.',
      options: ['a', 'b', 'edges'],
      default: 'a b edges',
      panel: onlyIn('morph'),
    }),
    colorBy: choiceSetting({
      label: 'Colour by',
      description: "Colour each face by where it comes from, or blend A's colour into B's with t.",
      options: ['family', 'blend'],
      default: 'family',
      panel: onlyIn('morph'),
    }),
    fromColor: colorSetting({
      label: 'Colour of A',
      description: 'The colour of A and of its faces.',
      default: '#29a861',
      panel: onlyIn('morph'),
    }),
    toColor: colorSetting({
      label: 'Colour of B',
      description: 'The colour of B and of its faces.',
      default: '#3380eb',
      panel: onlyIn('morph'),
    }),
    turn: numbersSetting({
      label: 'Turn B',
      description: 'How B is turned about its centre before it is matched. Dragging B sets it.',
      default: '0 0 0',
      accepts: 'three angles in degrees: about x, then y, then z',
      areValid: (angles) => angles.length === 3,
      panel: onlyIn('morph'),
    }),
    fit: choiceSetting({
      label: 'Fit',
      description:
        "Centre both shapes and scale the longest side of each one's box to 1, or keep their coordinates.",
      options: ['box', 'none'],
      default: 'box',
      panel: onlyIn('morph'),
    }),
    motion: choiceSetting({
      label: 'Motion',
      description: 'Join poses by screws or, for comparison, move the origin in straight lines.',
      options: ['screw', 'linear'],
      default: 'screw',
      panel: onlyIn('pose'),
    }),
    duration: numberSetting({
      label: 'Seconds',
      description:
        "The time that t takes from 0 to 1. When absent: 3 s for a morph, 1 s a screw and at least 3 s, or the file's own.",
      default: undefined,
      min: 0.1,
      max: MAX_SECONDS,
      slider: [0.5, 30],
      logarithmic: true,
    }),
    ...animationSettings,
    loop: flagSetting({
      label: 'Loop',
      description: 'Play for ever. A morph goes there and back, and the last pose is joined to the first.',
    }),
    readonly: flagSetting({
      label: 'Read only',
      description: 'A player: the user can look round and play, but not edit.',
      panel: false,
    }),
    ...comparisonSettings,
  },
);

/** Without a preset, the panel would name the morph mode's in every mode. */
const namesOwnPreset: About['panel'] = ({ preset, mode, readonly }) =>
  !readonly && mode !== 'morph' && (!preset || PRESET_MODES[preset as string].includes(mode as ModeName));

/** An author who puts the presets under the picture means the user to go through them all. */
const offersPreset: About['offers'] = (option, values) =>
  hasWord(values.controls as string, 'preset') || suitsMode(PRESET_MODES)(option, values);

export const settings = {
  ...declared,
  preset: { ...declared.preset, panel: namesOwnPreset, offers: offersPreset },
  show: { ...declared.show, offers: suitsMode(OVERLAY_MODES) },
  // An animation's floor is y = 0, so there the only use of this is to put it back.
  up: { ...declared.up, panel: (({ mode, up }) => mode !== 'animation' || up !== 'y') as About['panel'] },
};
