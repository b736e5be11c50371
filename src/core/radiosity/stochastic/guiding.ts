// Where the final gather sends its rays. Shooting has shown roughly what is bright, and the rays with which a patch
// and its neighbours shot show in which directions that lies: a window, a doorway, a patch of sun.
import { addScaled, clamp, vectorAt } from '../../geometry/vector.js';
import { inSlices } from '../../slices.js';
import type { Work } from '../../work.js';
import { RAY_OFFSET } from '../visibility/tolerances.js';
import { brightnessOf } from './colors.js';
import type { LitMesh } from './direct/lit-mesh.js';
import { cellOfEvenRay, CELLS, type BrightPoints } from './form-factors.js';
import type { Room } from './room.js';
import type { Shapes } from './shapes.js';
import type { Shooting } from './shooting.js';

export interface Guidance {
  bright: BrightPoints;
  /** For each patch, the share of its rays that go through each cell. */
  guides: Float32Array;
  /** For each patch, its claim on the rays. */
  weights: Float64Array;
}

/** A patch this many times as bright as the room's mean would show as speckles if it were left to chance. */
const BRIGHT = 4;
/** So many points stand for the bright patches. */
const POINTS = 4096;
/** Aimed rays as a share of the others, if bright patches have all the power. */
const MOST_AIMED = 1.5;
/** This share of the rays is spread evenly, for what the few rays before have missed. */
const EVEN_SHARE = 0.35;
/** Only neighbours that face the same way have the same cells. */
const SAME_TANGENTS = 0.95;
/** Noise counts for less where there is direct light, but not for nothing, since the lamps may be turned down. */
const DIRECT_WEIGHT = 0.3;
/** The range of the contrast by which rays are dealt out. */
const CONTRAST = { least: 0.15, most: 1.5 };
/** A hidden patch is not seen, and only passes a little light on. */
const HIDDEN_WEIGHT = 0.03;

/** It also dims their patches in `brightness`, since what aimed rays find needs no others. */
function findBrightPoints(
  room: Room,
  { mesh, elements }: LitMesh,
  { means }: Shapes,
  brightness: Float32Array,
): BrightPoints {
  const { areas, isExterior } = room.patches;
  const total = areas.reduce(
    (sum, area, patch) => (isExterior[patch] ? sum : sum + area * brightness[patch]),
    0,
  );
  const threshold = (BRIGHT * total) / room.roomArea;
  const isBright = (patch: number): boolean => !isExterior[patch] && brightness[patch] > threshold;
  const power = areas.reduce(
    (sum, area, patch) => (isBright(patch) ? sum + area * brightness[patch] : sum),
    0,
  );
  const [points, patches]: number[][] = [[], []];
  let before = 0;
  mesh.patches.forEach((patch, element) => {
    if (!isBright(patch)) return;
    before += (POINTS * elements.areas[element] * means[element] * brightness[patch]) / power;
    const normal = vectorAt(room.surface.normals, elements.triangles[element]);
    while (patches.length + 0.5 < before) {
      points.push(...addScaled(vectorAt(elements.centers, element), normal, RAY_OFFSET), ...normal);
      patches.push(patch);
    }
  });
  const densities = brightness.map((level, patch) =>
    patch < areas.length && isBright(patch) ? level / power : 0,
  );
  densities.forEach((density, patch) => density > 0 && (brightness[patch] = threshold));
  return {
    points: Float32Array.from(points),
    patches: Uint32Array.from(patches),
    densities,
    aimedShare: power > 0 ? (MOST_AIMED * power) / total : 0,
  };
}

/** `shooting` is finished, and `given` is the brightness that rays will find on each patch. */
export function* guideRays(
  room: Room,
  lit: LitMesh,
  shapes: Shapes,
  shooting: Shooting,
  given: Float32Array,
): Work<Guidance> {
  const { patches, rows, neighbors, isHidden } = room;
  const { normals } = patches;
  const [brightness, directBrightness] = [given.slice(), brightnessOf(shooting.direct)];
  const bright = findBrightPoints(room, lit, shapes, brightness);
  const cells = new Uint8Array(rows.targets.length);
  for (let patch = 0; patch < patches.count; patch++) {
    const [start, end] = [rows.starts[patch], rows.starts[patch + 1]];
    for (let ray = start; ray < end; ray++) cells[ray] = cellOfEvenRay(patch, ray - start, end - start);
  }
  const guides = new Float32Array(CELLS * patches.count);
  const weights = new Float64Array(patches.count);
  const [counts, sums, squares] = [0, 1, 2].map(() => new Float64Array(CELLS));

  function poolRays(patch: number): void {
    for (const moments of [counts, sums, squares]) moments.fill(0);
    for (let at = neighbors.starts[patch]; at < neighbors.starts[patch + 1]; at++) {
      const other = neighbors.patches[at];
      let alignment = 0;
      for (let axis = 0; axis < 3; axis++) alignment += normals[3 * patch + axis] * normals[3 * other + axis];
      if (alignment < SAME_TANGENTS) continue;
      for (let ray = rows.starts[other], end = rows.starts[other + 1]; ray < end; ray++) {
        const seen = brightness[rows.targets[ray]];
        counts[cells[ray]]++;
        sums[cells[ray]] += seen;
        squares[cells[ray]] += seen * seen;
      }
    }
  }

  /** As in stratified sampling at its best (Neyman), a cell gets rays by the spread of what was seen through it. */
  function guide(patch: number): void {
    poolRays(patch);
    const start = CELLS * patch;
    let spread = 0;
    let light = CELLS * DIRECT_WEIGHT * directBrightness[patch];
    for (let cell = 0; cell < CELLS; cell++) {
      const count = Math.max(1, counts[cell]);
      const mean = sums[cell] / count;
      // A few rays that agree prove little, so the mean itself stands in for one more.
      spread += guides[start + cell] = Math.sqrt(
        Math.max(0, squares[cell] / count - mean * mean) + (mean * mean) / (count * count),
      );
      light += mean;
    }
    for (let at = start; at < start + CELLS; at++)
      guides[at] = spread > 0 ? EVEN_SHARE / CELLS + ((1 - EVEN_SHARE) * guides[at]) / spread : 1 / CELLS;
    const contrast = clamp(light > 0 ? spread / light : 0, CONTRAST.least, CONTRAST.most);
    weights[patch] = Math.sqrt(patches.importances[patch]) * contrast * (isHidden[patch] ? HIDDEN_WEIGHT : 1);
  }

  const guideSome = (start: number, end: number): void => {
    for (let patch = start; patch < end; patch++) guide(patch);
  };
  yield* inSlices('gather', patches.count, guideSome, 1024);
  return { bright, guides, weights };
}
