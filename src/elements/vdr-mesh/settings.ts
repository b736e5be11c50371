import { CRITERIA } from '../../core/refine/criteria.js';
import { FRONT_CODE } from '../../core/refine/front/front-code.js';
import { MAX_TRIANGLES } from '../../core/refine/simplify/sequence.js';
import { comparisonSettings, compareSizeSetting } from '../comparison/settings.js';
import { figureSettings, observerSettings } from '../figure/settings/common-settings.js';
import { choiceSetting, numberSetting, textSetting, wordsSetting } from '../figure/settings/settings.js';

export const SHADINGS = ['smooth', 'flat', 'unlit'] as const;
export type Shading = (typeof SHADINGS)[number];

export const COLOR_BY = ['model', 'depth', 'reason'] as const;
export type ColorBy = (typeof COLOR_BY)[number];

export const settings = figureSettings(
  {
    holds: 'mesh',
    presets: ['globe', 'knot', 'cube'],
    overlays: ['wireframe', 'tree'],
    tools: ['play', 'step', 'wireframe', 'observer', 'measure'],
  },
  {
    pixelError: numberSetting({
      label: 'Pixel error',
      description:
        'How many pixels the mesh may stray from the original on screen. With 0 there is no tolerance, and all that can be seen is original.',
      default: 1,
      min: 0,
      max: 10_000,
      slider: [0.1, 50],
      logarithmic: true,
    }),
    triangleBudget: numberSetting({
      label: 'Triangle budget',
      description:
        'The most triangles to draw. Where pixel-error would need more, the tolerance rises until they fit.',
      default: undefined,
      min: 100,
      max: MAX_TRIANGLES,
      integer: true,
      slider: [100, 100_000],
      logarithmic: true,
    }),
    geomorph: numberSetting({
      label: 'Geomorph',
      description: 'The seconds that a split or a collapse takes to show. With 0, it shows at once.',
      default: 0.25,
      min: 0,
      max: 10,
      slider: [0, 2],
    }),
    criteria: wordsSetting({
      label: 'Criteria',
      description:
        'Where detail may be left out: outside the view frustum, where the surface faces away, and where the error is within the tolerance. With none, the mesh is the original.',
      options: CRITERIA,
      default: CRITERIA.join(' '),
    }),
    shading: choiceSetting({
      label: 'Shading',
      description:
        "With smooth, light follows the original surface's normals. With flat, each triangle shows its own. With unlit, colours are exactly the file's.",
      options: SHADINGS,
      default: 'smooth',
    }),
    colorBy: choiceSetting({
      label: 'Colour by',
      description:
        "The model's own colours, a triangle's depth in the vertex hierarchy, or the reason why it is not refined further.",
      options: COLOR_BY,
      default: 'model',
    }),
    front: textSetting({
      label: 'Front',
      description:
        'The front that the figure starts from, and keeps while it is paused. Copy as HTML writes it.',
      accepts: 'a code that Copy as HTML wrote',
      isValid: (text) => FRONT_CODE.test(text),
      panel: false,
    }),
    pickedNode: numberSetting({
      label: 'Picked node',
      description: 'The node of the hierarchy whose card is shown. A click on the mesh or the tree sets it.',
      default: undefined,
      min: 0,
      max: 2 ** 31,
      integer: true,
      panel: false,
    }),
    ...observerSettings,
    ...comparisonSettings,
    compareSize: compareSizeSetting,
  },
);
