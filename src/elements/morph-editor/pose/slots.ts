import { html, type TemplateResult } from 'lit';
import { Plus, Save, Trash2 } from 'lucide';
import { SLOT_COUNT } from '../../../core/animation/pose-document.js';
import { filledSlots, type Slots } from '../../../core/motion/files/pose-file.js';
import { toHexColor } from '../../figure/drawing/color.js';
import { styled } from '../../ui/styled.js';
import { toolButton } from '../../ui/toolbar.js';
import { action } from '../editing/session-controls.js';
import { keyColor } from './pose-scene.js';

export interface SlotActions {
  save(slot: number): void;
  recall(slot: number): void;
  clear(slot: number): void;
}

/** F1 to F9 or 1 to 9 recall, and with Shift they save. By `event.code`, since Shift+1 is "!" on many keyboards. */
export function slotShortcut(event: KeyboardEvent, actions: Partial<SlotActions>): boolean {
  const digit = /^(?:F|Digit|Numpad)([1-9])$/.exec(event.code)?.[1];
  const run = event.shiftKey ? actions.save : actions.recall;
  if (!digit || !run || event.ctrlKey || event.metaKey || event.altKey) return false;
  run(Number(digit) - 1);
  return true;
}

/** `active` is the slot that was last saved or recalled. */
export function slotBar(
  slots: Slots,
  active: number | undefined,
  { save, recall, clear }: SlotActions,
): TemplateResult {
  const keys = filledSlots(slots);
  const buttons = slots.slice(0, SLOT_COUNT).map((pose, slot) => {
    const number = slot + 1;
    const label = pose ? `Go to pose ${number}` : `Save as pose ${number}`;
    return html`<button
      type="button"
      class="key ${pose ? 'filled' : ''}"
      data-slot=${number}
      aria-label=${label}
      title=${pose ? `${label} (${number} or F${number}). With Shift, save over it.` : `${label} (Shift+${number})`}
      aria-pressed=${!!pose && slot === active}
      ${styled({ '--color': pose ? toHexColor(keyColor(keys.indexOf(pose), keys.length)) : '' })}
      @click=${(event: MouseEvent) => (pose && !event.shiftKey ? recall(slot) : save(slot))}
    >
      ${number}
    </button>`;
  });
  const free = slots.slice(0, SLOT_COUNT).indexOf(null);
  const saveOnce = ({ detail: clicks }: MouseEvent): unknown => clicks < 2 && save(free);
  const chosen = active !== undefined && slots[active] ? active : undefined;
  const name = chosen === undefined ? 'the chosen pose' : `pose ${chosen + 1}`;
  const disabled = chosen === undefined;
  return html`<span class="group" role="group" aria-label="Poses">${buttons}</span>
    <span class="group">
      ${free >= 0 ? action('add-pose', 'Save pose', saveOnce, Plus) : ''}
      ${toolButton({ name: 'replace-pose', label: `Save over ${name}`, icon: Save, run: () => save(chosen!), disabled })}
      ${toolButton({ name: 'clear-pose', label: `Clear ${name}`, icon: Trash2, run: () => clear(chosen!), disabled })}
    </span>`;
}
