// Changes to a scene's materials as one line of text: "red Kd 0.1 0.2 0.7; lamp Ke 20 20 20".
import { parseNumbers } from '../../geometry/camera/camera-text.js';
import { toRgb } from './light-settings.js';
import type { Material } from './scene.js';

export const EDITS_SYNTAX = '"NAME Kd R G B; NAME Ke R G B; …", with Kd from 0 to 1 and Ke from 0 up';

type MaterialEdit = Pick<Material, 'name'> & Partial<Material>;

const COLORS = { Kd: 'reflectance', Ke: 'emission' } as const;

/** A name may hold what would end it: a semicolon, or Kd or Ke as a word. */
const escapeName = (name: string): string =>
  name.replace(/[%;]|(?<=^|\s)K(?=[de](\s|$))/gi, (character) => `%${character.charCodeAt(0).toString(16)}`);
const unescapeName = (name: string): string =>
  name.replace(/%(25|3b|4b|6b)/gi, (escape) => decodeURIComponent(escape));

function parseEdit(text: string): MaterialEdit | undefined {
  const [name, ...rest] = ` ${text} `.split(/\s(K[de])(?=\s)/i);
  const edit: MaterialEdit = { name: unescapeName(name.trim()) };
  for (let at = 0; at < rest.length; at += 2) {
    const isReflectance = rest[at].toLowerCase() === 'kd';
    const color = toRgb(parseNumbers(rest[at + 1]) ?? []);
    if (!color || (isReflectance && Math.max(...color) > 1)) return undefined;
    edit[isReflectance ? COLORS.Kd : COLORS.Ke] = color;
  }
  return rest.length > 0 ? edit : undefined;
}

/** Undefined if the text does not follow `EDITS_SYNTAX`. */
export function parseEdits(text: string): MaterialEdit[] | undefined {
  const edits = text
    .split(';')
    .filter((part) => part.trim())
    .map(parseEdit);
  return edits.every((edit) => edit !== undefined) ? edits : undefined;
}

/** The text that turns `own` into `edited`. */
export function describeEdits(own: Material[], edited: Material[]): string {
  const edits = edited.flatMap((material, index) => {
    const changed = Object.entries(COLORS).filter(
      ([, color]) => material[color].join() !== own[index][color].join(),
    );
    const words = changed.flatMap(([keyword, color]) => [keyword, ...material[color]]);
    return words.length > 0 ? [[escapeName(own[index].name), ...words].join(' ')] : [];
  });
  return edits.join('; ');
}
