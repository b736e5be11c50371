/** What the modes that morph share about their input shapes. */
import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import {
  isPrimitiveName,
  PRIMITIVE_NAMES,
  type PrimitiveName,
} from '../../core/geometry/shapes/primitive-names.js';
import { chooseFiles } from '../figure/input-files/file-picker.js';

/** Such as "chair-to-table". */
export const morphName = (...shapes: string[]): string =>
  shapes.map((name) => name.replace(/\..*/, '')).join('-to-');

interface ShapeMenu {
  label: string;
  /** A primitive, or the name of the file in use. */
  shown: string;
  choose(name: PrimitiveName): void;
  open(files: File[]): void;
}

export function shapeMenu({ label, shown, choose, open }: ShapeMenu): TemplateResult {
  const change = (event: Event): void => {
    const select = event.target as HTMLSelectElement;
    if (isPrimitiveName(select.value)) return choose(select.value);
    const wantsFile = select.value === '';
    // The picker may be cancelled, so the menu goes on showing the shape that is there.
    select.value = shown;
    if (wantsFile) chooseFiles(open);
  };
  const option = (name: string): TemplateResult =>
    html`<option value=${name} .selected=${live(name === shown)}>${name}</option>`;
  return html`<select class="shape" aria-label=${label} title=${label} @change=${change}>
    ${PRIMITIVE_NAMES.map(option)} ${isPrimitiveName(shown) ? nothing : option(shown)}
    <option value="">a file…</option>
  </select>`;
}
