/** A matrix is shown by the sums of its rows, and a patch by its own row. */
import type { Where } from '../../../core/checking/verdict.js';
import type { FormFactorVerdict } from '../../../core/radiosity/check/check-form-factors.js';
import type { PaneContents } from '../comparer.js';
import { colorAlong, type Color } from '../drawing.js';
import { differenceColor, differenceLegend, type PatchScene, type RoomComparer } from './patch-scene.js';

const HEAT: Color[] = [
  [0.2, 0.14, 0.36],
  [0.55, 0.2, 0.5],
  [0.88, 0.36, 0.38],
  [0.99, 0.68, 0.42],
  [1, 0.97, 0.78],
];
/** The difference's scale ends at so large a share. */
const RANGE = 1;
/** Of the largest value. Differences on smaller ones than this count for less, as they are mostly the cells' noise. */
const FAINT = 0.1;

const sum = (values: Float32Array): number => values.reduce((total, value) => total + value, 0);

export function formFactorComparer(room: PatchScene, verdict: FormFactorVerdict): RoomComparer {
  const { list } = room.patches;
  const count = list.length;
  const rowsOf = (sender: number): Float32Array[] =>
    [verdict.yours, verdict.ours].map((matrix) => matrix.subarray(sender * count, (sender + 1) * count));

  function paint(
    title: string,
    [yours, ours]: number[][],
    outlined: number[],
  ): PaneContents & { colorOf(patch: number): Color } {
    const most = Math.max(0, ...ours.filter(Number.isFinite)) || 1;
    const top = Math.max(most, ...yours.filter(Number.isFinite));
    const colorOf = (patch: number): Color =>
      differenceColor((yours[patch] - ours[patch]) / Math.max(ours[patch], FAINT * most), RANGE);
    return {
      colorOf,
      drawings: {
        yours: room.draw((patch) => colorAlong(HEAT, yours[patch] / top), outlined),
        ours: room.draw((patch) => colorAlong(HEAT, ours[patch] / top), outlined),
        difference: room.draw(colorOf, outlined),
      },
      legends: [{ kind: 'ramp', title, colors: HEAT, from: 0, to: top }, differenceLegend(RANGE)],
    };
  }

  function show({ patch, receiver }: Where = {}): PaneContents {
    if (patch === undefined) {
      const sums = [0, 1].map((side) => list.map((_, sender) => sum(rowsOf(sender)[side])));
      const { drawings, legends } = paint('Sum of each patch’s row', sums, []);
      return { drawings, legends };
    }
    const [yours, ours] = rowsOf(patch);
    const densities = [yours, ours].map((row) =>
      list.map(({ area }, other) => (area > 0 ? row[other] / area : 0)),
    );
    const title = `Form factor from patch ${room.number(patch)}, per area`;
    const { colorOf, ...shown } = paint(title, densities, [patch, receiver ?? patch]);
    const pair = receiver === undefined ? [] : [receiver];
    const rows = [
      ...pair.map((other) => ({
        name: `form factor to ${room.number(other)}`,
        yours: [yours[other]],
        ours: [ours[other]],
      })),
      { name: 'sum of form factors', yours: [sum(yours)], ours: [sum(ours)] },
    ];
    return { ...shown, inspection: { ...room.inspect(patch, colorOf), rows } };
  }

  return {
    verdict,
    hint: 'Click a patch for its row. Then click another in the difference, for the form factor between the two.',
    show,
    pick(ray, pane, current) {
      const patch = room.pick(ray);
      if (patch === undefined) return undefined;
      const sender = pane === 'difference' ? current?.patch : undefined;
      return sender === undefined ? { patch } : { patch: sender, receiver: patch };
    },
  };
}
