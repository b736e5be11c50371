import { setImmediate } from 'node:timers/promises';
import type { Mesh } from '../../core/geometry/mesh.js';
import { treeWithHelpers, type Helpers } from '../../core/splat/build/shared-build.js';
import { exportQs } from '../../core/splat/export-qs.js';
import { asHierarchy, type Hierarchy } from '../../core/splat/hierarchy.js';
import { surfelsOf } from '../../core/splat/surfels.js';
import { traitsOf } from '../../core/splat/traits/traits.js';
import { finishWithProgress } from '../command.js';
import { writeAtomically } from '../output.js';
import type { Result, Run } from './run.js';

async function buildInMemory(mesh: Mesh, { options, threads, line }: Run): Promise<Hierarchy> {
  const { partition, split, sampling } = options;
  const traits = traitsOf(mesh);
  const surfels = finishWithProgress(surfelsOf(mesh, sampling, traits));
  const build: Helpers['build'] = (helper, block, rule) => threads[helper].run({}, 'buildBlock', block, rule);
  const work = treeWithHelpers(surfels, { partition, split }, { count: threads.length - 1, build });
  for (;;) {
    const step = await work.next();
    if (step.done) return asHierarchy(step.value, surfels, traits);
    line.show(step.value);
    // The helpers' answers come in only between tasks.
    await setImmediate();
  }
}

export async function splatInMemory(mesh: Mesh, run: Run): Promise<Result> {
  const { options, stopwatch } = run;
  const hierarchy = await stopwatch.time('build', () => buildInMemory(mesh, run));
  const result = { points: hierarchy.leafCount, depth: hierarchy.depth };
  if (options.output === undefined) return result;
  const file = await stopwatch.time('write', () => finishWithProgress(exportQs(hierarchy)));
  await writeAtomically(options.output, file);
  return { ...result, bytes: file.length };
}
