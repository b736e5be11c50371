import wasm from '#kernels/measure-nodes';
import { instantiateOn } from '../../kernels/instantiate.js';
import { FACE_BYTES, GROUP_BYTES, SAMPLE_BYTES, TRIANGLE_BYTES } from '../../kernels/measure-nodes-layout.js';
import { inSlices } from '../../slices.js';
import type { Work } from '../../work.js';
import { KILLED, type Bounds, type Unmeasured } from '../hierarchy.js';
import { ERASES, PINCHES } from '../simplify/collapsing-mesh.js';
import { BATCH } from '../simplify/prefetch.js';
import type { TopologyChanges } from '../hierarchy/face-history.js';
import { MARGIN_COSINE, MARGIN_SINE, RADIUS_MARGIN, SLIVER_AREA } from './node-bounds.js';
import type { NodeMeasurer } from './node-measurer.js';
import {
  RETRY_RATIO,
  MANY_SAMPLES,
  MAX_STARTS,
  IMPLAUSIBLE_SHARE,
  SPOKE_STEPS,
} from './distance-to-surface.js';
import type { StitchedMesh } from '../hierarchy/stitches.js';
import { MAX_RING } from './surface-walk.js';

interface Kernel {
  addSamples(startCorner: number, endCorner: number): void;
  addFaceRecords(start: number, end: number): void;
  measure(place: number): number;
}

const CONSTANTS = {
  BATCH,
  KILLED,
  PINCHES,
  ERASES,
  MAX_RING,
  MANY_SAMPLES,
  MAX_STARTS,
  IMPLAUSIBLE_SHARE,
  SPOKE_STEPS,
  RETRY_RATIO,
  RADIUS_MARGIN,
  MARGIN_COSINE,
  MARGIN_SINE,
  SLIVER_AREA,
};
/** The kernel works on copies. Past this, which is about five million triangles, a tab has no room for them. */
const MAX_BYTES = 2 ** 30;
const PAGE = 2 ** 16;
/** Each array starts a cache line, and has room behind it for a last group of four or a last batch. */
const padded = (bytes: number): number => 64 * Math.ceil(bytes / 64) + 128;

/** Places arrays of these sizes in bytes one after another. */
function layOut(sizes: Record<string, number>): { starts: Record<string, number>; end: number } {
  const starts: Record<string, number> = {};
  let end = 0;
  for (const [name, size] of Object.entries(sizes)) {
    starts[name] = end;
    end += padded(size);
  }
  return { starts, end };
}

function largestFan({ touched: { starts } }: Unmeasured): number {
  let largest = 0;
  for (let at = 1; at < starts.length; at++) largest = Math.max(largest, starts[at] - starts[at - 1]);
  return largest;
}

/** What `plainMeasurer` does for a mesh without colours, in WebAssembly. Undefined if the mesh does not fit there. */
export function* kernelMeasurer(
  hierarchy: Unmeasured,
  { triangles, opposites }: StitchedMesh,
  topology: TopologyChanges,
  bounds: Bounds,
  order: Uint32Array,
): Work<NodeMeasurer | undefined> {
  const { leafCount, positions, children, touched } = hierarchy;
  const copied = {
    order,
    positions,
    children,
    touchedStarts: touched.starts,
    touchedItems: touched.items,
    topology: topology.kinds,
    hinges: topology.hinges,
    triangles,
    opposites,
    nodeAt: triangles,
    ...bounds,
  };
  const sizes = {
    ...Object.fromEntries(Object.entries(copied).map(([name, array]) => [name, array.byteLength])),
    fanTriangles: TRIANGLE_BYTES * largestFan(hierarchy),
    faceRecords: (FACE_BYTES * triangles.length) / 3,
    samples: SAMPLE_BYTES * leafCount,
    sampleCorners: 4 * leafCount,
    firstOnFace: (4 * triangles.length) / 3,
    detached: 4 * leafCount,
    groups: (GROUP_BYTES * leafCount) / 4,
    scratch: 4 * leafCount,
  };
  const { starts, end } = layOut(sizes);
  if (end > MAX_BYTES) return undefined;

  const memory = new WebAssembly.Memory({ initial: Math.ceil(end / PAGE) });
  const bytes = new Uint8Array(memory.buffer);
  const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
    new Uint8Array(buffer, byteOffset, byteLength);
  for (const [name, array] of Object.entries(copied)) bytes.set(bytesOf(array), starts[name]);
  // These two start at −1, for none.
  for (const name of ['sampleCorners', 'firstOnFace'] as const)
    bytes.fill(0xff, starts[name], starts[name] + sizes[name]);
  // AssemblyScript imports what a file declares from a module of that file's name.
  const kernel = instantiateOn<Kernel>(wasm, memory, { 'inputs.as': { leafCount, ...starts, ...CONSTANTS } });
  yield* inSlices('samples', triangles.length / 3, (start, end) => {
    kernel.addSamples(3 * start, 3 * end);
    kernel.addFaceRecords(start, end);
  });
  return {
    measure: kernel.measure,
    finish() {
      for (const [name, array] of Object.entries(bounds))
        array.set(new Float32Array(memory.buffer, starts[name], array.length));
    },
  };
}
