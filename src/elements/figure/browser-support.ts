import { FigureError } from '../../core/errors.js';

/** Why this browser cannot show figures, if it cannot. The two features that it asks for are the newest that we use. */
export function browserFault(): FigureError | undefined {
  if ('checkVisibility' in Element.prototype && CSS.supports('selector(:state(a))')) return undefined;
  return new FigureError(
    'unsupported',
    'This browser is too old for the figure. It needs Safari 17.4, Chrome or Edge 125, or Firefox 126.',
  );
}
