import type { LitElement } from 'lit';
import type { Size } from '../../core/geometry/camera.js';
import type { CommonSettings } from './settings/common-settings.js';
import type { ValuesOf } from './settings/settings.js';

/** What controllers know of their element. */
export interface FigureHost extends LitElement, ValuesOf<CommonSettings> {
  /** Something that the work or the picture depends on has changed. */
  changed(): void;
}

/** For a figure that has never been laid out, and is asked for a picture all the same. */
export const SIZE_WHEN_HIDDEN: Size = { width: 640, height: 480 };

/** The box that holds the canvas and takes input. It exists from the first render on. */
export const pictureBox = (host: LitElement): HTMLElement | undefined =>
  host.renderRoot?.querySelector<HTMLElement>('.picture') ?? undefined;

export const prefersReducedMotion = (): boolean => matchMedia('(prefers-reduced-motion: reduce)').matches;

/** Registers an element or one of the small tags, unless the script was included twice or runs on a server. */
export function defineFigure(tag: string, element: CustomElementConstructor): void {
  if (globalThis.customElements && !customElements.get(tag)) customElements.define(tag, element);
}
