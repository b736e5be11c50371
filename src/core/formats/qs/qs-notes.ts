/** What the format has no field for, kept as JSON in a comment fragment, which QSplat passes over. */
import * as v from 'valibot';
import { boundingBox, type Box } from '../../geometry/bounds.js';
import { SHADINGS, type Presentation } from '../../geometry/sphere-tree.js';
import { distance, type Vec3 } from '../../geometry/vector.js';
import { between, triple } from '../schemas.js';
import type { QsIndex } from './qs-index.js';
import { QS_COMMENT_HEADER_BYTES, QS_FLAGS, QS_HEADER, QS_MAGIC } from './qs-layout.js';

const PREFIX = 'cgfigs ';
/** Boxes are kept to about this many digits of their own size. */
const BOX_DIGITS = 6;

export interface QsNotes extends Presentation {
  /** The leaves of the fragments that these notes describe, and how many of them only repeat another. */
  leaves: number;
  copies: number;
  nodes: number;
  depth: number;
  /** The leaves are flat discs. */
  isCloud: boolean;
  oriented: boolean;
  solid: boolean;
}

const point = triple(v.pipe(v.number(), v.finite()));
const box = v.object({ min: point, max: point });
const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const schema = v.object({
  leaves: count,
  copies: v.optional(count, 0),
  nodes: count,
  depth: count,
  bounds: box,
  bulk: v.optional(box),
  up: v.optional(v.picklist(['y', 'z'])),
  shading: v.picklist(SHADINGS),
  splatScale: v.optional(between(0.01, 100)),
  isCloud: v.optional(v.boolean(), false),
  oriented: v.boolean(),
  solid: v.optional(v.boolean(), false),
});

function rounded({ min, max }: Box): Box {
  const decimals = Math.min(100, Math.max(0, Math.ceil(BOX_DIGITS - Math.log10(distance(min, max)))));
  const round = (corner: Vec3): Vec3 => corner.map((value) => Number(value.toFixed(decimals))) as Vec3;
  return { min: round(min), max: round(max) };
}

/** The comment fragment. What a reader would assume anyway is left out. */
export function writeQsNotes(notes: QsNotes): Uint8Array {
  const { leaves, copies, nodes, depth, up, shading, splatScale, isCloud, oriented, solid } = notes;
  const [bounds, bulk] = [notes.bounds, notes.bulk].map(rounded);
  const text = JSON.stringify({
    ...{ leaves, copies: copies || undefined, nodes, depth, bounds },
    ...{ bulk: JSON.stringify(bulk) === JSON.stringify(bounds) ? undefined : bulk, up, shading, splatScale },
    ...{ isCloud: isCloud || undefined, oriented, solid: solid || undefined },
  });
  // At least one NUL ends the text.
  const bytes = new Uint8Array(
    4 * Math.ceil((QS_COMMENT_HEADER_BYTES + PREFIX.length + text.length + 1) / 4),
  );
  const view = new DataView(bytes.buffer);
  new TextEncoder().encodeInto(QS_MAGIC, bytes);
  view.setInt32(QS_HEADER.length, bytes.length);
  view.setInt32(QS_HEADER.flags, QS_FLAGS.comment);
  new TextEncoder().encodeInto(PREFIX + text, bytes.subarray(QS_COMMENT_HEADER_BYTES));
  return bytes;
}

function parseNotes(comment: string): QsNotes[] {
  if (!comment.startsWith(PREFIX)) return [];
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), comment.slice(PREFIX.length));
  return parsed.success ? [{ ...parsed.output, bulk: parsed.output.bulk ?? parsed.output.bounds }] : [];
}

/**
 * The notes on a whole file, which may be several files joined. Undefined if some fragment has none, as in files
 * of QSplat's own.
 */
export function readQsNotes({ fragments, comments }: QsIndex): QsNotes | undefined {
  const all = comments.flatMap(parseNotes);
  const sum = (name: 'leaves' | 'copies' | 'nodes'): number =>
    all.reduce((total, notes) => total + notes[name], 0);
  const union = (name: 'bounds' | 'bulk'): Box =>
    boundingBox(all.flatMap((notes) => [...notes[name].min, ...notes[name].max]));
  if (sum('leaves') < fragments.reduce((total, { leaves }) => total + leaves, 0)) return undefined;
  return {
    ...all[0],
    leaves: sum('leaves'),
    copies: sum('copies'),
    nodes: sum('nodes'),
    depth: Math.max(...all.map(({ depth }) => depth)),
    bounds: union('bounds'),
    bulk: union('bulk'),
    isCloud: all.every(({ isCloud }) => isCloud),
    oriented: all.every(({ oriented }) => oriented),
    // One solid may lie inside another's box.
    solid: all.length === 1 && all[0].solid,
  };
}
