// The final gather. Each patch casts many more rays than it shot with, guided by the light that shooting found.
// They are kept as form factors, which hold for any colours, so the room can be lit again without a ray.
import { forEachInSlices, stepsOf } from '../../slices.js';
import type { Work } from '../../work.js';
import { brightnessOf } from './colors.js';
import type { LitMesh } from './direct/lit-mesh.js';
import { CELLS, type Rows } from './form-factors.js';
import { guideRays } from './guiding.js';
import { SAMPLES } from './patch-rays.js';
import { dealRays, taskRuns } from './ray-budget.js';
import type { Room } from './room.js';
import { shapeFunctions } from './shapes.js';
import type { Shooting } from './shooting.js';

/** For each patch, however little it matters. With more, fewer are left for those that do. */
const LEAST_RAYS = 2 * SAMPLES;
/** An aimed ray costs less than a guided one, since it ends at the first thing in its way and needs no patch found. */
const AIMED_PER_GUIDED = 3;
/** Sweeps go on until the error that is left, as the mean over the room of a share of the light, is below this. */
const TOLERANCE = 1e-3;
/** They start close to the answer, so this only ends the work in a room that hardly absorbs. */
const MOST_SWEEPS = 40;

const step = stepsOf('gather', { shoot: 1, shapes: 1, guide: 1, cast: 30, sweep: 0 });

export class FinalGather {
  /** For each patch, the variance of what it gathers, over the square of that. */
  readonly noise: Float32Array;

  readonly #room: Room;
  readonly #rows: Rows[];

  private constructor(room: Room, rows: Rows[]) {
    this.#room = room;
    this.#rows = rows;
    this.noise = Float32Array.from(rows.flatMap(({ noise }) => [...noise]));
  }

  static *guidedBy(room: Room, lit: LitMesh, shooting: Shooting): Work<FinalGather> {
    yield* step('shoot', shooting.shootToTheEnd());
    const shapes = yield* step('shapes', shapeFunctions(room, lit, shooting));
    const brightness = brightnessOf(shooting.radiosityWith(shooting.gathered));
    const { bright, guides, weights } = yield* step(
      'guide',
      guideRays(room, lit, shapes, shooting, brightness),
    );
    room.sharing.tellAll('setSources', { locator: shapes.locator, bright, brightness });
    const counts = dealRays(
      weights,
      room.budget.gatherRays / (1 + bright.aimedShare / AIMED_PER_GUIDED),
      LEAST_RAYS,
    );
    const tasks = taskRuns(counts).map((run) => ({
      ...run,
      guides: guides.slice(CELLS * run.first, CELLS * (run.first + run.counts.length)),
    }));
    return new FinalGather(
      room,
      yield* step('cast', room.sharing.start('castGuided', tasks).results('gather')),
    );
  }

  get bytes(): number {
    return this.#rows.reduce((sum, { targets, factors }) => sum + targets.byteLength + factors.byteLength, 0);
  }

  /** The irradiance that each patch gathers. Gauss–Seidel sweeps start from what shooting found. */
  *solve(shooting: Shooting): Work<Float32Array> {
    const gathered = shooting.gathered.slice();
    const radiosity = shooting.radiosityWith(gathered);
    for (let sweep = 0, before = 0; sweep < MOST_SWEEPS; sweep++) {
      let [first, change] = [0, 0];
      const relax = (rows: Rows): void => {
        change += this.#relax(rows, first, shooting, gathered, radiosity);
        first += rows.ends.length;
      };
      yield* step('sweep', forEachInSlices('gather', this.#rows, 64, relax));
      // Changes fall as a geometric series, whose sum is what is still to come.
      if (change === 0 || (change < before && (change * change) / (before - change) < TOLERANCE)) break;
      before = sweep > 0 ? change : 0;
    }
    return gathered;
  }

  /** Gathers again at a run of patches. Gives the relative change, weighted by their importance. */
  #relax(
    { ends, targets, factors }: Rows,
    first: number,
    { glow, reflectances, direct }: Shooting,
    gathered: Float32Array,
    radiosity: Float32Array,
  ): number {
    const { importances } = this.#room.patches;
    let change = 0;
    for (let row = 0, entry = 0; row < ends.length; row++) {
      let red = 0;
      let green = 0;
      let blue = 0;
      for (const end = ends[row]; entry < end; entry++) {
        const from = 3 * targets[entry];
        red += factors[entry] * radiosity[from];
        green += factors[entry] * radiosity[from + 1];
        blue += factors[entry] * radiosity[from + 2];
      }
      const start = 3 * (first + row);
      const [now, before] = [red + green + blue, gathered[start] + gathered[start + 1] + gathered[start + 2]];
      if (now + before > 0)
        change += (2 * importances[first + row] * Math.abs(now - before)) / (now + before);
      gathered[start] = red;
      gathered[start + 1] = green;
      gathered[start + 2] = blue;
      for (let at = start; at < start + 3; at++)
        radiosity[at] = glow[at] + reflectances[at] * (direct[at] + gathered[at]);
    }
    return change;
  }
}
