// Takes one ray through a triangle BVH, four boxes or four triangles at a time. cast-ray.ts is the same in plain
// TypeScript, and the tests hold the two to the same bits.
import { entryRow, HUGE, meetFourBoxes, ROW } from './shared/four-boxes.as';
import { BLOCK_PLANE, BLOCK_TRIANGLES, BLOCK_U, BLOCK_V, MISS, NODE_CHILDREN } from './triangle-bvh-layout';

// Memory holds the distance of the last hit, a row of scratch space, the stack, and then the tree.
const DISTANCE = 0;
const SCRATCH = 16;
const STACK = 32;
/** An entry of the stack is a child, and the distance at which the ray enters it. */
const ENTRY = 8;

let treeStart = 0;
let backBias: f32 = 0;

/** Makes room, and gives the byte at which the tree's words go. */
export function reserve(words: i32, stackSize: i32, bias: f32): i32 {
  treeStart = (STACK + ENTRY * stackSize + 63) & ~63;
  backBias = bias;
  memory.grow(((treeStart + 4 * words) >>> 16) + 1 - memory.size());
  return treeStart;
}

/** a·x + b·y + c·z in each lane, for the rows a, b and c from byte `at` on. `affine` adds the row d. */
function linear(at: i32, x: v128, y: v128, z: v128): v128 {
  const sum = f32x4.add(f32x4.mul(v128.load(at), x), f32x4.mul(v128.load(at, ROW), y));
  return f32x4.add(sum, f32x4.mul(v128.load(at, 2 * ROW), z));
}

function affine(at: i32, x: v128, y: v128, z: v128): v128 {
  return f32x4.add(inline.always(linear(at, x, y, z)), v128.load(at, 3 * ROW));
}

/**
 * The nearest hit before `far`, or with `anyHit` the first that is found, coded as the layout says. Its distance is
 * left at `DISTANCE`.
 */
export function cast(ox: f32, oy: f32, oz: f32, dx: f32, dy: f32, dz: f32, far: f32, anyHit: bool): i32 {
  const tree = treeStart;
  const zero = f32x4.splat(0);
  const originX = f32x4.splat(ox);
  const originY = f32x4.splat(oy);
  const originZ = f32x4.splat(oz);
  const perX = f32x4.splat(dx === 0 ? HUGE : 1 / dx);
  const perY = f32x4.splat(dy === 0 ? HUGE : 1 / dy);
  const perZ = f32x4.splat(dz === 0 ? HUGE : 1 / dz);
  const inX = entryRow(0, dx < 0);
  const inY = entryRow(1, dy < 0);
  const inZ = entryRow(2, dz < 0);
  let found = MISS;
  let top = STACK;
  // The word at which a node starts, or the complement of a block's. The root is a node at 0.
  let child = 0;
  for (;;) {
    if (child >= 0) {
      const node = tree + 4 * child;
      // A bit for each box that is met. `lanes & (lanes - 1)` is the same without its lowest bit.
      // prettier-ignore
      let lanes = inline.always(meetFourBoxes(
        node, SCRATCH, far,
        inX, originX, originX, perX,
        inY, originY, originY, perY,
        inZ, originZ, originZ, perZ,
      ));
      if (lanes !== 0) {
        child = load<i32>(node + 4 * ctz(lanes), 4 * NODE_CHILDREN);
        if ((lanes & (lanes - 1)) === 0) continue;
        // The nearest child is next, and the others are sorted onto the stack with the farthest lowest. Distances are
        // compared by their bits, since none is negative.
        let nearest = load<i32>(4 * ctz(lanes), SCRATCH);
        const bottom = top;
        for (lanes &= lanes - 1; lanes !== 0; lanes &= lanes - 1, top += ENTRY) {
          const other = load<i32>(node + 4 * ctz(lanes), 4 * NODE_CHILDREN);
          const distance = load<i32>(4 * ctz(lanes), SCRATCH);
          const waiting = select(child, other, distance < nearest);
          const farther = max(distance, nearest);
          child = select(other, child, distance < nearest);
          nearest = min(distance, nearest);
          let at = top;
          for (; at > bottom && load<i32>(at - ENTRY, 4) < farther; at -= ENTRY)
            store<i64>(at, load<i64>(at - ENTRY));
          store<i32>(at, waiting);
          store<i32>(at, farther, 4);
        }
        continue;
      }
    } else {
      // Where the ray meets each triangle's plane, and then the barycentric coordinates of that point.
      const block = tree + 4 * ~child;
      const directionX = f32x4.splat(dx);
      const directionY = f32x4.splat(dy);
      const directionZ = f32x4.splat(dz);
      const height = inline.always(affine(block + 4 * BLOCK_PLANE, originX, originY, originZ));
      const rise = inline.always(linear(block + 4 * BLOCK_PLANE, directionX, directionY, directionZ));
      const perRise = f32x4.div(f32x4.splat(1), rise);
      const along = f32x4.mul(f32x4.neg(height), perRise);
      const x = f32x4.add(originX, f32x4.mul(along, directionX));
      const y = f32x4.add(originY, f32x4.mul(along, directionY));
      const z = f32x4.add(originZ, f32x4.mul(along, directionZ));
      const u = inline.always(affine(block + 4 * BLOCK_U, x, y, z));
      const v = inline.always(affine(block + 4 * BLOCK_V, x, y, z));
      const isBack = f32x4.gt(rise, zero);
      // A back counts as `backBias` behind its plane, and so loses to a front that lies on it.
      const biased = f32x4.add(along, v128.and(isBack, f32x4.mul(f32x4.splat(backBias), perRise)));
      const isInside = v128.and(
        v128.and(f32x4.ge(u, zero), f32x4.ge(v, zero)),
        f32x4.le(f32x4.add(u, v), f32x4.splat(1)),
      );
      const isInRange = v128.and(f32x4.gt(along, zero), f32x4.lt(biased, f32x4.splat(far)));
      let lanes = i32x4.bitmask(v128.and(isInside, isInRange));
      if (lanes !== 0) {
        v128.store(SCRATCH, biased);
        for (const backs = i32x4.bitmask(isBack); lanes !== 0; lanes &= lanes - 1) {
          const lane = ctz(lanes);
          const distance = load<f32>(4 * lane, SCRATCH);
          if (distance >= far) continue;
          far = distance;
          found = 2 * load<i32>(block + 4 * lane, 4 * BLOCK_TRIANGLES) + ((backs >> lane) & 1);
        }
        if (anyHit) break;
      }
    }
    // Children that the ray enters beyond the nearest hit so far are dropped.
    while (top > STACK && load<f32>(top - ENTRY, 4) > far) top -= ENTRY;
    if (top === STACK) break;
    top -= ENTRY;
    child = load<i32>(top);
  }
  store<f32>(DISTANCE, far);
  return found;
}
