/** Both solutions are shown under one exposure. */
import { vectorAt, type Vec3 } from '../../../core/geometry/vector.js';
import type { RadiosityVerdict } from '../../../core/radiosity/check/check-radiosity.js';
import { toSrgb } from '../../../core/srgb.js';
import { COLORS, type Color } from '../drawing.js';
import { minBy } from '../picking.js';
import { differenceColor, differenceLegend, type PatchScene, type RoomComparer } from './patch-scene.js';

/** The room's mean light is shown as this share of white. */
const MEAN_SHADE = 0.25;
/** The difference's scale ends at so large a share. */
const RANGE = 0.5;
/** Of the room's mean light. Differences on darker patches than this count for less. */
const DARK = 0.2;

export function radiosityComparer(room: PatchScene, verdict: RadiosityVerdict): RoomComparer {
  const { yours, ours } = verdict;
  let [power, totalArea] = [0, 0];
  for (const [patch, { area, isEmitter }] of room.patches.list.entries()) {
    if (isEmitter) continue;
    power += area * Math.max(...vectorAt(ours, patch));
    totalArea += area;
  }
  const mean = power / totalArea || 1;

  const exposed =
    (radiosity: Float64Array) =>
    (patch: number): Color => {
      const color = vectorAt(radiosity, patch);
      if (!color.every((value) => value >= 0)) return COLORS.wrong;
      return color.map((value) => toSrgb(Math.min(1, (MEAN_SHADE * value) / mean))) as Vec3;
    };
  /** By the channel that differs most. */
  function colorOf(patch: number): Color {
    const excesses = vectorAt(ours, patch).map(
      (value, channel) => (yours[3 * patch + channel] - value) / Math.max(value, DARK * mean),
    );
    return differenceColor(
      excesses.some(Number.isNaN) ? NaN : minBy(excesses, (excess) => -Math.abs(excess))!,
      RANGE,
    );
  }

  return {
    verdict,
    hint: 'Click a patch for its radiosity in both results.',
    show({ patch } = {}) {
      const outlined = patch === undefined ? [] : [patch];
      return {
        drawings: {
          yours: room.draw(exposed(yours), outlined, true),
          ours: room.draw(exposed(ours), outlined, true),
          difference: room.draw(colorOf, outlined),
        },
        legends: [differenceLegend(RANGE)],
        inspection: outlined.map((own) => ({
          ...room.inspect(own, colorOf),
          rows: [{ name: 'radiosity', yours: vectorAt(yours, own), ours: vectorAt(ours, own) }],
        }))[0],
      };
    },
    pick(ray) {
      const patch = room.pick(ray);
      return patch === undefined ? undefined : { patch };
    },
  };
}
