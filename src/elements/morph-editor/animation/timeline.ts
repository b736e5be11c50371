/** The lanes of morphs over the whole animation, and the strip of the selected morph's keys. */
import { html, type TemplateResult } from 'lit';
import {
  endOf,
  lengthOf,
  SAME_TIME,
  shapeName,
  type MovingMorph,
} from '../../../core/animation/animation.js';
import { ANIMATION_LIMITS } from '../../../core/animation/limits.js';
import type { PoseId } from '../../../core/animation/edits/keys.js';
import { clamp } from '../../../core/geometry/vector.js';
import { styled } from '../../ui/styled.js';
import type { Selection } from './animation-scene.js';
import type { AnimationCommands } from './commands.js';

const LANE_PIXELS = 25;
/** In pixels. A press that wanders no further is still a click. */
const CLICK_SLACK = 3;
/** Dragged times fall on tenths of a second. */
const tenths = (seconds: number): number => Math.round(10 * seconds) / 10;

/** Follows a press on a button as a drag along `track`. `move` gets shares of the track's width, and the gesture. */
function dragAlong(
  press: PointerEvent,
  commands: AnimationCommands,
  move: (by: number, at: number, gesture: object) => void,
): void {
  if (press.button !== 0) return;
  press.stopPropagation();
  const button = press.currentTarget as HTMLElement;
  const track = button.parentElement!;
  const { left, width } = track.getBoundingClientRect();
  const overflow = track.scrollWidth / track.clientWidth;
  const gesture = new AbortController();
  const listen = <Name extends keyof HTMLElementEventMap>(
    name: Name,
    listener: (event: HTMLElementEventMap[Name]) => void,
  ): void => button.addEventListener(name, listener, { signal: gesture.signal });
  const cancel = (): void => {
    gesture.abort();
    commands.cancel(gesture);
  };
  if (press.isTrusted) button.setPointerCapture(press.pointerId);
  let hasMoved = false;
  listen('pointermove', ({ clientX }) => {
    hasMoved ||= Math.abs(clientX - press.clientX) > CLICK_SLACK;
    const at = (clientX - left) / width / overflow + track.scrollLeft / track.scrollWidth;
    if (hasMoved) move((clientX - press.clientX) / width, at, gesture);
  });
  listen('pointerup', () => gesture.abort());
  listen('pointercancel', cancel);
  listen('keydown', ({ key }) => key === 'Escape' && cancel());
}

/** A press selects at once. Only a click from the keyboard has no press before it. */
const onKeyboardClick =
  (run: () => void) =>
  ({ detail }: MouseEvent): void =>
    detail === 0 ? run() : undefined;

/** Each morph takes the first lane that is free for all its time. */
function laneNumbers(morphs: readonly MovingMorph[]): number[] {
  const lanes: MovingMorph[][] = [];
  return morphs.map((morph) => {
    const overlaps = (other: MovingMorph): boolean =>
      other.start < endOf(morph) - SAME_TIME && morph.start < endOf(other) - SAME_TIME;
    const free = lanes.findIndex((lane) => !lane.some(overlaps));
    const index = free < 0 ? lanes.length : free;
    (lanes[index] ??= []).push(morph);
    return index;
  });
}

export function lanes(commands: AnimationCommands, t: number): TemplateResult {
  const { animation, selection } = commands;
  const length = lengthOf(animation);
  // Whole steps, with room to spare, so that the scale seldom changes under a drag.
  const span = 2 * Math.ceil((length + 0.5) / 2);
  const percent = (seconds: number): string => `${(100 * seconds) / span}%`;
  const numbers = laneNumbers(animation.morphs);
  const clips = animation.morphs.map((morph, index) => {
    const isSelected = morph === selection?.morph;
    const select = (): void => commands.select(morph.id, isSelected ? selection.poseId : 0);
    const press = (event: PointerEvent): void => {
      select();
      const isGrip = (event.target as Element).matches('.grip');
      const { seconds, shortest } = ANIMATION_LIMITS;
      dragAlong(event, commands, (by, _, gesture) => {
        const timing = isGrip
          ? { duration: clamp(tenths(morph.duration + by * span), shortest, seconds) }
          : { start: clamp(tenths(morph.start + by * span), 0, seconds) };
        commands.change({ ...morph, ...timing }, gesture);
      });
    };
    const place = {
      left: percent(morph.start),
      width: percent(morph.duration),
      top: `${LANE_PIXELS * numbers[index]}px`,
    };
    return html`<button
      type="button"
      class="clip"
      title="Drag to change when it starts, or drag its end to change how long it lasts"
      aria-pressed=${isSelected}
      ${styled({ ...place, '--from': morph.from.color, '--to': morph.to.color })}
      @pointerdown=${press}
      @click=${onKeyboardClick(select)}
    >
      ${shapeName(morph.from.shape)} → ${shapeName(morph.to.shape)}<span class="grip"></span>
    </button>`;
  });
  // Its height follows the number of morphs and not of lanes, which would change under a drag.
  const height = `${LANE_PIXELS * clamp(animation.morphs.length, 1, 3)}px`;
  return html`<div
    class="lanes"
    role="group"
    aria-label="Morphs"
    ${styled({ '--now': percent(t * length), height })}
  >
    ${clips}
  </div>`;
}

export const poseName = (poseId: PoseId): string =>
  poseId === 'to' ? 'B' : poseId === 0 ? 'A' : String(poseId + 1);

const overflows = ({ scrollWidth, clientWidth }: Element): boolean => scrollWidth > clientWidth;

/** A finger on a strip that overflows scrolls it, and selects only by a tap. The arrows beside it reorder. */
const mayScroll = ({ pointerType, target }: PointerEvent): boolean =>
  pointerType !== 'mouse' && overflows((target as Element).parentElement!);

/** Otherwise the browser would take a drag for a swipe, though there is nothing to scroll. */
const holdIfItFits = {
  passive: false,
  handleEvent: (event: TouchEvent): unknown =>
    overflows(event.currentTarget as Element) || event.preventDefault(),
};

export function keyStrip(
  commands: AnimationCommands,
  { morph, poseId: selected }: Selection,
): TemplateResult {
  const button = (poseId: PoseId): TemplateResult => {
    const select = (): void => commands.select(morph.id, poseId);
    const press = (event: PointerEvent): void => {
      if (mayScroll(event)) return;
      select();
      const last = morph.keys.length - 1;
      if (poseId !== 'to')
        dragAlong(event, commands, (_, at, gesture) =>
          commands.moveKey(clamp(Math.round(at * last), 0, last), gesture),
        );
    };
    const label =
      poseId === 'to' ? 'B, where the morph ends' : poseId === 0 ? 'A, where it starts' : `Key ${poseId + 1}`;
    return html`<button
      type="button"
      class="key filled"
      data-key=${poseName(poseId)}
      aria-label=${label}
      title=${poseId === 'to' ? label : `${label}. Drag to reorder.`}
      aria-pressed=${poseId === selected}
      ${styled({ '--color': poseId === 'to' ? morph.to.color : morph.from.color })}
      @pointerdown=${press}
      @click=${(event: PointerEvent) => (event.detail === 0 || overflows((event.target as Element).parentElement!)) && select()}
    >
      ${poseName(poseId)}
    </button>`;
  };
  return html`<span class="keys" role="group" aria-label="Keys" @touchmove=${holdIfItFits}
      >${morph.keys.map((_, index) => button(index))}</span
    >${button('to')}`;
}
