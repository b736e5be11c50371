/**
 * A `.qs` of more points than memory holds. A sample fixes the first planes, the points are sorted into blocks on
 * disk, the threads build and encode a block each, and the blocks' levels are interleaved into the file.
 */
import { isSurvey } from '../../formats/cloud/survey.js';
import { FragmentTop } from '../../formats/qs/qs-merge.js';
import { boxCenter } from '../../geometry/bounds.js';
import type { Mesh } from '../../geometry/mesh.js';
import { progressOf } from '../../slices.js';
import type { Handle } from '../../threads/handle.js';
import { finish, type Progress } from '../../work.js';
import type { BisectionRule } from '../build/bisector.js';
import { BLOCK_POINTS } from '../build/blocks.js';
import type { HierarchyOptions } from '../hierarchy.js';
import { relativeTo } from '../leaves/vertex-values.js';
import { traitsOfSample } from '../traits/traits.js';
import { assemble, type AssembledQs, type StoredBranch } from './assemble.js';
import { Buckets, type CloudLayout } from './buckets.js';
import type { ScratchFiles } from './scratch.js';
import type { OutOfCoreService } from './service.js';
import { shareOut } from './share-out.js';
import type { Spool } from './spool.js';
import { TopPlanes } from './top-planes.js';

/** Blocks then differ in size by about 1 ÷ √128, a tenth. */
const SAMPLES_PER_BLOCK = 128;
/** The model's traits come from the same sample, so even a few blocks get this many. */
const MIN_SAMPLES = 1 << 16;
/** A `.qs` is a series of fragments, each a tree whose length is a signed 32-bit number. 2¹⁰ blocks take about half of that. */
const FRAGMENT_LEVELS = 10;

export interface OutOfCoreJob extends HierarchyOptions {
  spool: Spool;
  /** Some file says that z is up. */
  up?: 'z';
  threads: Handle<OutOfCoreService>[];
  scratch: ScratchFiles;
  progress(progress: Progress): void;
  /** Smaller values let a small cloud have many blocks and fragments. */
  blockPoints?: number;
  fragmentLevels?: number;
}

export interface OutOfCoreQs extends AssembledQs {
  /** Of the binary tree. */
  depth: number;
}

export async function buildQs(job: OutOfCoreJob): Promise<OutOfCoreQs> {
  const { spool, blockPoints = BLOCK_POINTS, fragmentLevels = FRAGMENT_LEVELS } = job;
  const levels = Math.max(1, Math.ceil(Math.log2(spool.count / blockPoints)));
  const { layout, planes } = await planBlocks(job, levels);
  const buckets = await sortIntoBlocks(job, planes, layout);

  const perFragment = 2 ** Math.min(levels, fragmentLevels);
  const colored = layout.hasColors || layout.traits.colorBy !== 'model';
  const tops = Array.from({ length: planes.blockCount / perFragment }, (_, fragment) => {
    const spheres = Array.from({ length: perFragment }, (_, rank) =>
      buckets.sphereOf(fragment * perFragment + rank),
    );
    return new FragmentTop(spheres, layout.origin, colored);
  });
  const branches = await encodeBlocks(job, buckets, layout, tops, perFragment);
  const fragments = tops.map((top, rank) => ({
    top,
    branches: branches.slice(rank * perFragment, (rank + 1) * perFragment),
  }));
  return {
    depth: levels + Math.max(...branches.map(({ depth }) => depth)),
    ...assemble(job, layout, fragments),
  };
}

async function planBlocks(
  job: OutOfCoreJob,
  levels: number,
): Promise<{ layout: CloudLayout; planes: TopPlanes }> {
  const { spool, sampling = 'vertices', partition } = job;
  const points = await spool.sample(Math.max(MIN_SAMPLES, SAMPLES_PER_BLOCK * 2 ** levels));
  const up = job.up ?? (isSurvey(points.positions, true) ? 'z' : undefined);
  const sample: Mesh = { ...points, triangles: new Uint32Array(0), up };
  const traits = traitsOfSample(sample, spool.bounds);
  const origin = boxCenter(traits.bulk);
  const { oriented } = spool;
  return {
    layout: {
      origin,
      traits,
      sampling,
      hasNormals: spool.has('normals'),
      hasColors: spool.has('colors'),
      oriented,
    },
    planes: new TopPlanes(finish(relativeTo(origin, points.positions)), levels, partition),
  };
}

async function sortIntoBlocks(
  { spool, scratch, progress }: OutOfCoreJob,
  planes: TopPlanes,
  layout: CloudLayout,
): Promise<Buckets> {
  const buckets = new Buckets(planes, layout, scratch.sorted);
  let sorted = 0;
  for await (const batch of spool.batches()) {
    await buckets.add(batch);
    sorted += batch.positions.length / 3;
    progress(progressOf('sort', sorted, spool.count));
  }
  await buckets.close();
  await scratch.encoded.clear();
  return buckets;
}

async function encodeBlocks(
  { threads, scratch, progress, partition, split }: OutOfCoreJob,
  buckets: Buckets,
  layout: CloudLayout,
  tops: FragmentTop[],
  perFragment: number,
): Promise<StoredBranch[]> {
  const count = tops.length * perFragment;
  const branches: StoredBranch[] = [];
  // A view needs nodes of about one size, and finds them in few pages only if they lie on few levels.
  const rule: BisectionRule = { partition, split: split ?? (partition === 'oriented' ? 'mean' : 'compact') };
  let done = 0;
  await shareOut(threads, count, async (thread, block) => {
    const root = tops[Math.floor(block / perFragment)].rootOf(block % perFragment);
    const records = await buckets.recordsOf(block);
    const { branch, bytes, depth } = await thread.run({}, 'encodeBlock', records, layout, rule, root);
    branches[block] = { ...branch, depth, extent: await scratch.encoded.append(bytes) };
    progress(progressOf('build', ++done, count));
  });
  await scratch.sorted.clear();
  return branches;
}
