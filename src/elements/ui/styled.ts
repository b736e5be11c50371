import { noChange, type ElementPart } from 'lit';
import { Directive, directive } from 'lit/directive.js';
import type { Size } from '../../core/geometry/camera.js';
import type { Point } from '../figure/screen-space.js';

class Styled extends Directive {
  render(properties: Record<string, string>): Record<string, string> {
    return properties;
  }

  override update({ element }: ElementPart, [properties]: [Record<string, string>]): typeof noChange {
    for (const [name, value] of Object.entries(properties))
      (element as HTMLElement).style.setProperty(name, value);
    return noChange;
  }
}

/**
 * `<div ${styled({ width: '50%' })}>`. Lit's `styleMap` writes a style attribute at first,
 * which a strict content security policy forbids.
 */
export const styled = directive(Styled);

/** Places something in the overlay by shares of the picture, which hold when printing changes its size. */
export const placedAt = ({ x, y }: Point, { width, height }: Size): unknown =>
  styled({ left: `${(100 * x) / width}%`, top: `${(100 * y) / height}%` });
