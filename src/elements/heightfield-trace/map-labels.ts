import { FigureError } from '../../core/errors.js';
import { cellAt } from '../../core/geometry/globe-lattice.js';
import { clamp, type Vec3 } from '../../core/geometry/vector.js';
import { sharesToMeters } from '../../core/heightfield/map/shares.js';
import type { Overlay } from '../../core/heightfield/map/place-overlay.js';
import type { Navigator } from '../../core/heightfield/view/navigation.js';
import type { Label } from '../figure/drawing/label-layer.js';
import type { Model } from './terrain-input.js';

/** Each label in view costs a ray on the main thread, and more than these would not fit a picture. */
const MOST_LABELS = 300;

/** At shares of the terrain from the west and from the north. Over a void, it is at the lowest height. */
function groundAt({ bounds: { box } }: Model, navigator: Navigator, across: number, down: number): Vec3 {
  const [x, y] = sharesToMeters(box, clamp(across, 0, 1), clamp(down, 0, 1));
  const height = navigator.heightAt(x, y);
  return [x, y, Number.isNaN(height) ? box.min[2] : height];
}

export const labelsOf = (model: Model, navigator: Navigator, { points }: Overlay): Label[] =>
  points
    .filter(({ name }) => name)
    .slice(0, MOST_LABELS)
    .map(({ name, at }) => ({ text: name!, at: groundAt(model, navigator, ...at) }));

export function groundAtPlace(model: Model, navigator: Navigator, latitude: number, longitude: number): Vec3 {
  const { globe, raster } = model.reading.place;
  const label = `The label at lat ${latitude}, lon ${longitude}`;
  if (!('directions' in globe))
    throw new FigureError(globe.code, `${label} cannot be placed: ${globe.message}`);
  const cell = cellAt(globe, [longitude, latitude]);
  if (!cell) throw new FigureError('geometry', `${label} misses ${raster.name}.`);
  return groundAt(model, navigator, cell[0] / (raster.columns - 1), cell[1] / (raster.rows - 1));
}
