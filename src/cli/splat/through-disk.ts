import { tmpdir } from 'node:os';
import { basename, dirname } from 'node:path';
import { FigureError } from '../../core/errors.js';
import { isAboutDegrees } from '../../core/formats/cloud/degrees.js';
import type { PointBatch } from '../../core/formats/cloud/point-stream.js';
import { LIMITS } from '../../core/limits.js';
import { progressOf } from '../../core/slices.js';
import { BLOCK_POINTS } from '../../core/splat/build/blocks.js';
import { buildQs } from '../../core/splat/out-of-core/build-qs.js';
import { shareOut } from '../../core/splat/out-of-core/share-out.js';
import { Spool } from '../../core/splat/out-of-core/spool.js';
import { tooManyPoints } from '../../core/splat/stream/open-qs.js';
import { writeInPieces } from '../output.js';
import type { CloudHeader } from './clouds.js';
import { splatInMemory } from './in-memory.js';
import type { Result, Run } from './run.js';
import { withScratch } from './scratch.js';

/** A larger cloud goes through the disk, which takes a fraction of the memory and is no slower. */
export const MAX_HELD_POINTS = 4 * BLOCK_POINTS;
/** With several sections each, the threads finish at about the same time. */
const SECTIONS_PER_THREAD = 2;

/** `fill` puts the points in the spool, and says whether z is up. */
export function splatThroughDisk(
  run: Run,
  fill: (spool: Spool) => Promise<'z' | undefined>,
): Promise<Result> {
  const { options, threads, stopwatch, line, warnings } = run;
  const { output } = options;
  // The system's folder for temporary files is often in memory.
  return withScratch(output === undefined ? tmpdir() : dirname(output), async (scratch) => {
    const spool = new Spool(scratch.encoded);
    const up = await stopwatch.time('read', () => fill(spool));
    if (spool.withoutPosition > 0)
      warnings.push(`${spool.withoutPosition} points have no position, and were left out.`);
    if (spool.count <= MAX_HELD_POINTS)
      return splatInMemory({ ...(await spool.sample(spool.count)), triangles: new Uint32Array(0), up }, run);
    const job = { ...options, spool, up, threads, scratch, progress: line.show.bind(line) };
    const { depth, bytes, write } = await stopwatch.time('build', () => buildQs(job));
    if (output === undefined) return { points: spool.count, depth };
    await stopwatch.time('write', () => writeInPieces(output, (file) => write(file.writeAt)));
    return { points: spool.count, depth, bytes };
  });
}

/** A file of points, and its header if it can be read without the rest. */
export interface CloudFile {
  path: string;
  header?: CloudHeader;
}

export const declaredPoints = (files: CloudFile[]): number =>
  files.reduce((sum, { header }) => sum + (header?.count ?? 0), 0);

/** Each thread reads one file at a time, or one section of a large LAZ. */
export async function readClouds(files: CloudFile[], spool: Spool, run: Run): Promise<'z' | undefined> {
  const { threads, line } = run;
  const declared = declaredPoints(files);
  const tasks = files.flatMap(({ path, header }, file) => {
    const count = header?.batchesIn
      ? Math.ceil((SECTIONS_PER_THREAD * threads.length * header.count) / declared)
      : 1;
    return Array.from({ length: count }, (_, index) => ({ path, file, section: { index, count } }));
  });
  const warnings: string[][] = [];
  let up: 'z' | undefined;
  await shareOut(threads, tasks.length, async (thread, task) => {
    const { path, file, section } = tasks[task];
    const onPartial = async (batch: PointBatch): Promise<void> => {
      await spool.add(file, batch, section.index);
      if (spool.count > LIMITS.streamedPoints) throw tooManyPoints('The input');
      line.show(progressOf('read', spool.count, declared));
    };
    const read = await thread.run({ onPartial }, 'readCloud', path, section);
    if (files.length > 1) checkJoinable(path, read.warnings);
    warnings[file] = read.warnings;
    up ??= read.up;
  });
  run.warnings.push(...warnings.flat());
  return up;
}

/** Degrees become metres from each file's own centre, which would pile the files on top of each other. */
export function checkJoinable(path: string, warnings: string[]): void {
  if (!warnings.some(isAboutDegrees)) return;
  throw new FigureError(
    'unsupported',
    `${basename(path)} is in degrees, so it cannot be joined with others. Reproject the files first, as with "pdal translate".`,
  );
}
