import { CAMERA_SYNTAX, parseCamera } from '../../../core/geometry/camera/camera-text.js';
import type { UpAxis } from '../../../core/geometry/camera/framing.js';
import type { InputKind } from '../../../core/input-kind.js';
import {
  attributeName,
  choiceSetting,
  colorSetting,
  flagSetting,
  textSetting,
  urlSetting,
  wordsSetting,
  type Setting,
  type Settings,
} from './settings.js';

/** The toolbar buttons that every element has. */
const COMMON_TOOLS = ['reset', 'open', 'save', 'copy', 'settings', 'fullscreen'] as const;

export type CommonSettings = {
  src: Setting<string>;
  preset: Setting<string | undefined>;
  camera: Setting<string>;
  up: Setting<UpAxis>;
  cameraFrom: Setting<string>;
  link: Setting<string>;
  cards: Setting<'auto' | 'none'>;
  show: Setting<string>;
  controls: Setting<string>;
  background: Setting<string>;
  paused: Setting<boolean>;
  loading: Setting<'lazy' | 'eager'>;
  alt: Setting<string>;
  poster: Setting<string>;
};

interface FigureKind {
  /** What `src` names. */
  holds: InputKind;
  /** The best one first: it is shown when there is no source at all. */
  presets: readonly string[];
  /** Words for `show`, besides `stats`. */
  overlays?: readonly string[];
  /** Names for `controls`, besides the common tools and the attributes. */
  tools?: readonly string[];
  up?: UpAxis;
}

export const cameraSetting = (label: string, description: string): Setting<string> =>
  textSetting({
    label,
    description,
    panel: false,
    accepts: CAMERA_SYNTAX,
    isValid: (text) => !!parseCamera(text),
  });

/** All of an element's settings: those that every element has, and its own. */
export function figureSettings<Own extends Settings>(kind: FigureKind, own: Own): CommonSettings & Own {
  const { holds, presets, overlays = [], tools = [], up = 'y' } = kind;
  const ownNames = (isWanted: (setting: Setting) => boolean): string[] =>
    Object.keys(own)
      .filter((name) => isWanted(own[name]))
      .map(attributeName);
  return {
    src: urlSetting({
      label: 'Source',
      holds,
      description:
        'The input file. Files that belong with it are looked up beside it; .gz and .zip are unpacked.',
    }),
    preset: choiceSetting({
      label: 'Preset',
      description: 'A built-in, generated input. With no source at all, the first is shown.',
      options: presets,
      default: undefined,
      panel: presets.length > 0,
    }),
    ...own,
    show: wordsSetting({
      label: 'Show',
      description: 'Overlays to draw.',
      options: [...overlays, 'stats'],
      default: '',
    }),
    camera: cameraSetting('Camera', 'Where the picture is seen from. When absent, the model is framed.'),
    up: choiceSetting({
      label: 'Up',
      description: 'The axis that points up.',
      options: ['y', 'z'],
      default: up,
    }),
    cameraFrom: textSetting({
      label: 'Camera from',
      description: 'The id of another figure. The two cameras move together, both ways.',
      accepts: 'the id of another figure',
      panel: false,
    }),
    link: wordsSetting({
      label: 'Link',
      description: 'Further settings to share, both ways, with the figure that camera-from names.',
      options: ['camera', ...Object.keys(own).map(attributeName), 'show', 'up'],
      default: '',
      panel: false,
    }),
    cards: choiceSetting({
      label: 'Cards',
      description: 'With none, a pick sends its event and shows no card.',
      options: ['auto', 'none'],
      default: 'auto',
      panel: false,
    }),
    controls: wordsSetting({
      label: 'Controls',
      description:
        'The controls to offer: toolbar buttons, and attributes to show under the picture. When absent, the usual set.',
      options: [
        ...new Set([
          ...tools,
          ...ownNames((setting) => !!setting.hasTool),
          ...COMMON_TOOLS,
          'preset',
          ...ownNames(({ panel }) => panel !== false),
          'show',
          'up',
        ]),
      ],
      default: '',
      panel: false,
    }),
    background: colorSetting({
      label: 'Background',
      description: 'The colour behind the picture, or transparent. When absent, it suits the page.',
      panel: false,
    }),
    paused: flagSetting({
      label: 'Paused',
      description: 'Long work waits for play() or step().',
      panel: false,
    }),
    loading: choiceSetting({
      label: 'Loading',
      description: 'With lazy, nothing is fetched or started until the figure is near the viewport.',
      options: ['lazy', 'eager'],
      default: 'lazy',
      panel: false,
    }),
    alt: textSetting({
      label: 'Description',
      description: 'The figure in words, as on an image.',
      panel: false,
    }),
    poster: urlSetting({
      label: 'Poster',
      holds: 'poster',
      description: 'An image to show until there is a picture.',
    }),
  };
}

/** For elements that have an animation. */
export const animationSettings = {
  autoplay: flagSetting({
    label: 'Autoplay',
    description: 'Start playing when shown, unless the reader prefers reduced motion.',
    panel: false,
  }),
  loop: flagSetting({ label: 'Loop', description: 'Start again at the end.' }),
};

/** For elements whose work depends on the view. See `Observer`. */
export const observerSettings = {
  view: choiceSetting({
    label: 'View',
    description:
      'With observer, the algorithm keeps its camera while the reader walks round it. With both, the two stand side by side.',
    options: ['eye', 'observer', 'both'],
    default: 'eye',
  }),
  observerCamera: cameraSetting(
    'Observer',
    'Where the observer stands. When absent, to one side of the eye.',
  ),
};
