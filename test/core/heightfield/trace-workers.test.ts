import { setMaxListeners } from 'node:events';
import { describe, expect, it } from 'vitest';
import { Film } from '../../../src/core/heightfield/render/film.js';
import { EMPTY_SCENE } from '../../../src/core/heightfield/scene/scene.js';
import { TraceService } from '../../../src/core/heightfield/service/trace-service.js';
import { TraceWorkers } from '../../../src/core/heightfield/service/trace-workers.js';
import { seededRandom } from '../../../src/core/random.js';
import { Workers } from '../../../src/core/threads/pool.js';
import { fakePool, nextTask } from '../../support/fake-workers.js';
import { gridOf, render } from '../../support/terrain.js';

// Every strip that waits listens to its picture's signal.
setMaxListeners(20);

const hills = gridOf(41, 30, (x, y) => 3 * Math.sin(x / 3) * Math.cos(y / 4));
const { settings, pixels: expected } = render(hills, { width: 24, height: 16, samples: 4 });

function figureIn(pool) {
  const share = new Workers(pool);
  const workers = new TraceWorkers(share);
  const lifetime = new AbortController();
  const input = {
    terrain: workers.holdTerrain(lifetime.signal, { grid: hills }),
    scene: workers.holdScene(lifetime.signal, EMPTY_SCENE),
    settings,
  };
  return { share, workers, input, lifetime };
}

const tasks = async (count) => {
  for (let left = count; left > 0; left--) await nextTask();
};

describe('the strips of a picture', () => {
  it.each([1, 2, 3, 4, 5, 6, 7, 8])(
    'each count once, through cancels, pauses, releases and crashes (seed %i)',
    async (seed) => {
      const random = seededRandom(seed);
      const { pool, running } = fakePool(() => new TraceService(), {
        capacity: 1 + (seed % 4),
        lag: () => Math.floor(3 * random()),
      });
      const { share, workers, input, lifetime } = figureIn(pool);
      const film = new Film(settings);
      let interruptions = 0;
      for (; film.passes < 4; interruptions++) {
        const abort = new AbortController();
        let isPaused = false;
        const rendering = workers
          .render(input, film, 4, { signal: abort.signal, goesOn: () => !isPaused })
          .catch((thrown) => thrown);
        await tasks(5 + Math.floor((20 + 5 * interruptions) * random()));
        [() => abort.abort(), () => (isPaused = true), () => share.release(), () => running.at(-1)?.crash()][
          Math.floor(4 * random())
        ]();
        expect((await rendering)?.message ?? 'none').toMatch(/none|abort|released|crashed/i);
      }
      expect(interruptions).toBeGreaterThan(1);
      expect(film.resolve().pixels).toEqual(expected);
      lifetime.abort();
      await tasks(100);
      expect(running.flatMap(({ held }) => [...held.keys()])).toEqual([]);
    },
  );

  it("of a first pass go before another figure's later passes", async () => {
    const { pool } = fakePool(() => new TraceService(), { capacity: 1 });
    const [early, late] = [figureIn(pool), figureIn(pool)];
    const polished = new Film(settings);
    await early.workers.render(early.input, polished, 2);
    const polishing = early.workers.render(early.input, polished, 30);
    await late.workers.render(late.input, new Film(settings), 1);
    const passesMeanwhile = polished.passes - 2;
    await polishing;
    expect(passesMeanwhile).toBeLessThanOrEqual(1);
  });

  it('are made from a grid that each worker builds only once', async () => {
    let builds = 0;
    const counting = () => {
      const service = new TraceService();
      return { __proto__: service, prepareTerrain: (terrain) => (builds++, service.prepareTerrain(terrain)) };
    };
    const { workers, input } = figureIn(fakePool(counting, { capacity: 3 }).pool);
    for (const fov of [20, 30])
      await workers.render({ ...input, settings: { ...settings, fov } }, new Film(settings), 2);
    expect(builds).toBe(3);
  });
});

it('a film gives the mean of each channel over the most passes that it can hold', () => {
  const random = seededRandom(1);
  const size = { width: 19, height: 3 };
  const film = new Film(size);
  const sums = new Array(4 * size.width * size.height).fill(0);
  for (const request of film.missing(256)) {
    // The first row is as bright as can be, which is where one channel would carry into the next.
    const pixels = Uint8ClampedArray.from({ length: 4 * request.width * size.height }, (_, at) =>
      at < 4 * request.width ? 255 : 255 * random(),
    );
    pixels.forEach((value, at) => {
      const row = Math.floor(at / (4 * request.width));
      sums[4 * (row * size.width + request.left) + (at % (4 * request.width))] += value;
    });
    film.add(request, { pixels, rays: 0, hits: 0, steps: 0, ms: 0 });
  }
  expect([...film.resolve().pixels]).toEqual(sums.map((sum) => Math.round(sum / 256)));
});
