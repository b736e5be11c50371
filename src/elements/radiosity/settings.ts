import { CUTAWAYS, EXPOSURE_RANGE, SHADINGS } from '../../core/radiosity/display/viewing.js';
import { choiceSetting, numberSetting } from '../figure/settings/settings.js';

/** How a lit room is looked at, in both elements. */
export const viewingSettings = {
  shading: choiceSetting({
    label: 'Shading',
    description:
      'Smooth blends the light between the corners of elements. Flat gives each element one colour.',
    options: SHADINGS,
    default: 'smooth',
  }),
  exposure: numberSetting({
    label: 'Exposure',
    description:
      'Radiance is multiplied by this before it is shown, so 1 shows a Ke of 1 as nearly white. When absent, it suits the room.',
    default: undefined,
    ...EXPOSURE_RANGE,
    slider: [0.05, 50],
    logarithmic: true,
  }),
  cutaway: choiceSetting({
    label: 'Cutaway',
    description: 'With auto, outer walls and ceilings are left out while they would hide the inside.',
    options: CUTAWAYS,
    default: 'auto',
  }),
  navigation: choiceSetting({
    label: 'Navigation',
    description:
      'Orbit goes round the room. With walk, drag to look about, and move with W, A, S and D, the arrow keys or the buttons.',
    options: ['orbit', 'walk'],
    default: 'orbit',
  }),
};
