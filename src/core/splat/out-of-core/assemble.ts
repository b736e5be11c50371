/** The last step of `buildQs`: from encoded blocks on disk to the file. */
import { FigureError } from '../../errors.js';
import { FragmentTop, type Branch } from '../../formats/qs/qs-merge.js';
import { writeQsNotes } from '../../formats/qs/qs-notes.js';
import { progressOf } from '../../slices.js';
import type { CloudLayout } from './buckets.js';
import type { OutOfCoreJob } from './build-qs.js';
import type { Extent } from './scratch.js';

/** A fragment's length is a signed 32-bit number, and a multiple of 4. */
const MAX_FRAGMENT_BYTES = 2 ** 31 - 4;

export interface StoredBranch extends Branch {
  /** Where its bytes lie in the scratch file. */
  extent: Extent;
  /** Of its binary tree. */
  depth: number;
}

export interface AssembledQs {
  bytes: number;
  write(writeAt: (position: number, bytes: Uint8Array) => Promise<void>): Promise<void>;
}

export function assemble(
  { spool, scratch, progress }: OutOfCoreJob,
  { traits, oriented }: CloudLayout,
  fragments: { top: FragmentTop; branches: StoredBranch[] }[],
): AssembledQs {
  const plans = fragments.map(({ top, branches }) => top.layOut(branches));
  if (plans.some(({ length }) => length > MAX_FRAGMENT_BYTES))
    throw new FigureError(
      'limit',
      'The points are too scattered to fit in a .qs file. Remove the outliers first.',
    );
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  const leaves = sum(fragments.flatMap(({ branches }) => branches.map((branch) => branch.leaves)));
  const notes = writeQsNotes({
    ...traits,
    ...{ leaves, copies: leaves - spool.count, oriented, isCloud: true, solid: false },
    ...{ nodes: sum(plans.map(({ nodes }) => nodes)), depth: Math.max(...plans.map(({ depth }) => depth)) },
  });
  const bytes = notes.length + sum(plans.map(({ length }) => length));

  const write: AssembledQs['write'] = async (writeAt) => {
    await writeAt(0, notes);
    let [start, written] = [notes.length, 0];
    for (const [rank, { top, branches }] of fragments.entries()) {
      const { positions, length } = plans[rank];
      // Any padding lies in the last four bytes. They are written first, since the last level reaches into them.
      await writeAt(start + length - 4, new Uint8Array(4));
      await writeAt(start, top.write(branches));
      for (const [index, branch] of branches.entries()) {
        for (const piece of top.piecesOf(branch, await scratch.encoded.read(branch.extent), positions[index]))
          await writeAt(start + piece.position, piece.bytes);
        written += branch.extent.length;
        progress(progressOf('write', written, bytes));
      }
      start += length;
    }
  };
  return { bytes, write };
}
