import { expect, it, vi } from 'vitest';
import { livingRoom } from '../../../src/core/radiosity/scene/living-room.js';
import { holdSolver, RadiosityService, startWithPreview } from '../../../src/core/radiosity/service.js';
import { createSolver } from '../../../src/core/radiosity/solve.js';
import { RayTasks } from '../../../src/core/radiosity/stochastic/ray-tasks.js';
import { Sharing } from '../../../src/core/radiosity/stochastic/sharing.js';
import { seededRandom } from '../../../src/core/random.js';
import { Workers } from '../../../src/core/threads/pool.js';
import { fakePool, nextTask } from '../../support/fake-workers.js';
import { divided, hardScenes, triangulated } from '../../support/radiosity/hard-scenes.js';
import { lit } from '../../support/radiosity/running.js';

it.each([1, 2, 3, 4, 5, 6])(
  'gives every result in order, whether helpers are quick, slow or lost (seed %i)',
  async (seed) => {
    const random = seededRandom(seed);
    const tasksOf = (done = []) => {
      let offset;
      return {
        setLights: (given) => (offset = given),
        castEvenly: (task) => (done.push(task), { value: offset + task }),
      };
    };
    const helpers = [0, 0.02, 1].map((failures) => {
      const tasks = tasksOf();
      return async (method, input) => {
        for (let lag = Math.floor(6 * random()); lag > 0; lag--) await nextTask();
        if (random() < failures) throw new Error('It crashed.');
        return tasks[method](input);
      };
    });
    const own = [];
    const sharing = new Sharing(tasksOf(own), helpers);
    for (const offset of [1000, 2000]) {
      sharing.tellAll('setLights', offset);
      const job = sharing.start('castEvenly');
      for (let task = 0; task < 200; task++) {
        job.add(task);
        if (random() < 0.1) await nextTask();
      }
      const work = job.results('test');
      let step = work.next();
      for (; !step.done; step = work.next()) await nextTask();
      expect(step.value).toEqual(Array.from({ length: 200 }, (_, task) => ({ value: offset + task })));
    }
    expect(own.length).toBeLessThan(200);
  },
);

it('lights a room to the very same bits with three workers as with one', async () => {
  const scene = {
    // Just enough faces to be shared, and a bright spot, so that rays of every kind are cast.
    ...divided(hardScenes.uplighter(), 520),
    lights: [{ type: 'point', position: [1, 1, 1], intensity: [0.01, 0.01, 0.01] }],
  };
  const alone = lit(scene);
  const guided = vi.spyOn(RayTasks.prototype, 'castGuided');
  const sources = vi.spyOn(RayTasks.prototype, 'setSources');
  const workers = new Workers(
    fakePool(() => new RadiosityService(createSolver), { capacity: 3, lag: () => 0 }).pool,
  );
  const { signal } = new AbortController();
  const run = holdSolver(workers.several(), signal, { scene, options: {} }).hold(signal, 'start', {
    materials: scene.materials,
    lights: scene.lights,
  });
  await run.run({}, 'runUntil', Infinity);
  const { solution } = await run.run({}, 'result');
  workers.release();
  expect(new Set(guided.mock.contexts).size).toBe(3);
  expect(sources.mock.calls[0][0].bright.aimedShare).toBeGreaterThan(0);
  expect(
    Buffer.from(solution.lighting.vertices.buffer).equals(Buffer.from(alone.lighting.vertices.buffer)),
  ).toBe(true);
});

it.each([1, 2])(
  'shows one preview of a large room before its run is made, with %i workers',
  async (capacity) => {
    const scene = triangulated(livingRoom(2.4));
    const workers = new Workers(fakePool(() => new RadiosityService(createSolver), { capacity }).pool);
    const stop = new AbortController();
    const problem = { scene, options: {}, materials: scene.materials, lights: [] };
    const solver = holdSolver(workers.several(), stop.signal, problem);
    const run = solver.hold(stop.signal, 'start', problem);
    const show = vi.fn(() => stop.abort());
    await expect(
      startWithPreview({ workers: workers.several(), solver, run }, problem, { signal: stop.signal, show }),
    ).rejects.toThrow(/abort/);
    workers.release();
    expect(show).toHaveBeenCalledOnce();
    expect(show.mock.calls[0][0].lighting.vertices.every((value) => value >= 0)).toBe(true);
  },
);
