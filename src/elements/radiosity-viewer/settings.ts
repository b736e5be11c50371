import { figureSettings } from '../figure/settings/common-settings.js';
import { viewingSettings } from '../radiosity/settings.js';

export const settings = figureSettings(
  { holds: 'lit-room', presets: [], overlays: ['patches', 'elements'], tools: ['walk'] },
  viewingSettings,
);
