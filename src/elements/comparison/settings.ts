import { cameraSetting } from '../figure/settings/common-settings.js';
import {
  choiceSetting,
  numberSetting,
  textSetting,
  urlSetting,
  type Setting,
} from '../figure/settings/settings.js';

/** For the elements that can check a result. */
export const comparisonSettings = {
  compare: urlSetting({
    label: 'Compare',
    holds: 'result',
    hasTool: true,
    description: "Your own program's result, to check and to show beside ours.",
  }),
  compareCamera: cameraSetting('Comparison', 'Where a comparison is seen from.'),
  finding: numberSetting({
    label: 'Finding',
    description: 'The finding of a comparison to inspect.',
    default: undefined,
    min: 1,
    max: 99,
    integer: true,
    panel: false,
  }),
};

/** The figure's own size follows the page's layout, which a verdict must not. */
export const compareSizeSetting = textSetting({
  label: 'Picture size',
  description: 'The size of the picture that the compared mesh was refined for.',
  default: '800x600',
  accepts: 'a width and a height in pixels, as in 800x600',
  isValid: (text) => /^[1-9]\d{0,4} *[ x×,] *[1-9]\d{0,4}$/i.test(text),
  panel: false,
});

/** For an element that checks more than one kind of file. */
export const compareAsSetting = (...options: string[]): Setting<string | undefined> =>
  choiceSetting({
    label: 'Holds',
    description: 'What the compared file holds. When absent, its content tells.',
    options,
    default: undefined,
    panel: false,
  });
