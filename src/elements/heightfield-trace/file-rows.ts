import { html, type TemplateResult } from 'lit';
import { X } from 'lucide';
import { toolButton } from '../ui/toolbar.js';

export interface FileInUse {
  role: string;
  name: string;
  remove(): void;
}

/** Rows of the settings panel, one for each file in use. */
export const fileRows = (files: FileInUse[]): TemplateResult[] =>
  files.map(
    ({ role, name, remove }) =>
      html`<div class="field" data-file=${role}>
        <span class="label">${role[0].toUpperCase()}${role.slice(1)}</span>
        <span class="inputs">
          <span class="file" title=${name}>${name}</span>
          ${toolButton({ name: `remove-${role}`, label: `Remove the ${role}`, icon: X, run: remove })}
        </span>
      </div>`,
  );
