/**
 * Musgrave's quasi-analytic error-bounded ray tracing ("QAEB Rendering for Procedural Models", in Texturing
 * and Modeling). A ray's clearance is its height above the ground. The class follows the derivation:
 *
 * 1. A hit may be out by an angle ε, so at the distance t by ε·t. That is the length of a stride, and the `detail`,
 *    or smallest feature, that the ground is asked to have there.
 * 2. At the eye a stride would have no length, so rays start at a near clipping distance.
 * 3. A ray strides until its clearance changes sign.
 * 4. The hit is interpolated within the last stride, and its slopes are finite differences.
 * 5. A heightfield has no overhangs, so a ray can resume from the hit of the one below it in the picture.
 *
 * Leaps are our addition: a ray whose clearance is more than any slope could make up in a stride goes farther at once.
 */
import type { ScratchRay } from '../geometry/bvh/scratch-ray.js';
import { RayBelow } from './qaeb/ray-below.js';
import { StrideRecorder } from './qaeb/stride-recorder.js';
import type { HeightFunction, TerrainHit, TerrainTracer, Visit } from './terrain.js';

/** The near clipping distance, as a share of the terrain's half width. Each halving can cost ln 2 ÷ ε strides. */
const NEAR_SHARE = 1e-6;
/** Slopes are measured over this share of the detail, so that they follow even the smallest feature. */
const SLOPE_RUN = 1 / 4;
/** A ray that resumes is usually near its hit, so it takes about this many plain strides before it may leap. */
const STRIDES_BEFORE_LEAP = 100;
/** A shadow ray's detail grows by this much per unit of its length, which is 2.3°. More is faster, and shortens shadows. */
const SHADOW_ERROR_ANGLE = 0.04;
/** A shadow ray's stride, in sizes of its detail. */
const SHADOW_STRIDE = 2;

export class QaebTracer implements TerrainTracer {
  steps = 0;

  readonly #ground: HeightFunction;
  /** ε, in radians. */
  readonly #errorAngle: number;
  readonly #near: number;
  readonly #rayBelow = new RayBelow();
  #recorder: StrideRecorder | undefined = undefined;
  /** The range of t in which the ray is inside the ground's box. */
  #enter = 0.5;
  #leave = 0.5;
  /** Clearance shrinks no faster than this per unit of t, so a leap of clearance ÷ rate passes no hit. */
  #closingRate = 0.5;
  /** The t at which the march starts, the clearance there, and the t from which it may leap. */
  #start = 0.5;
  #startClearance = 0.5;
  #leapsFrom = 0.5;
  #hitX = 0.5;
  #hitY = 0.5;
  #hitDetail = 0.5;
  #fromBelow = false;
  #isOnObject = false;

  constructor(ground: HeightFunction, errorAngle: number) {
    this.#ground = ground;
    this.#errorAngle = errorAngle;
    this.#near = NEAR_SHARE * Math.max(ground.box.max[0], ground.box.max[1]);
  }

  get log(): Visit[] | undefined {
    return this.#recorder?.visits;
  }

  set log(visits: Visit[] | undefined) {
    this.#recorder = visits && new StrideRecorder(this.#ground, visits);
  }

  startColumn(): void {
    this.#rayBelow.clearUntil = 0;
  }

  trace(ray: ScratchRay): boolean {
    this.#rayBelow.moveUpTo(ray);
    if (!this.#clip(ray)) return false;
    this.#enter = Math.max(this.#enter, this.#near);
    if (this.#enter >= this.#leave) return false;
    this.#findStart(ray);
    return this.#march(ray);
  }

  /** Over a void the clearance is NaN, which has no sign to change and allows no leap. */
  #march(ray: ScratchRay): boolean {
    const errorAngle = this.#errorAngle;
    const leave = this.#leave;
    const closingRate = this.#closingRate;
    const leapsFrom = this.#leapsFrom;
    let t = this.#start;
    let clearance = this.#startClearance;
    let hasBeenUnder = clearance < 0;
    while (t < leave) {
      const stride = errorAngle * t;
      const leap = t < leapsFrom ? 0 : Math.abs(clearance) / closingRate || 0;
      const next = Math.min(leave, t + Math.max(stride, leap));
      const nextClearance = this.#stepTo(ray, t, next, errorAngle * next);
      if (clearance > 0 ? nextClearance <= 0 : clearance <= 0 && nextClearance > 0) {
        this.#interpolateHit(ray, t, next);
        this.#fromBelow = clearance <= 0;
        if (!hasBeenUnder) this.#rayBelow.clearUntil = ray.far;
        return true;
      }
      hasBeenUnder ||= nextClearance < 0;
      t = next;
      clearance = nextClearance;
    }
    const fellIntoVoid = ray.directionZ < 0 && !(clearance > 0);
    if (!hasBeenUnder && !fellIntoVoid) this.#rayBelow.clearUntil = leave;
    return false;
  }

  /** The hit is where the ray crosses the straight line between the ground at a stride's two ends. */
  #interpolateHit(ray: ScratchRay, from: number, to: number): void {
    const ground = this.#ground;
    const errorAngle = this.#errorAngle;
    const { originX, originY, originZ, directionX, directionY, directionZ } = ray;
    // `ground.clearance` may understate, so this asks for the heights.
    const before =
      originZ +
      directionZ * from -
      ground.heightAt(originX + directionX * from, originY + directionY * from, errorAngle * from);
    const after =
      originZ +
      directionZ * to -
      ground.heightAt(originX + directionX * to, originY + directionY * to, errorAngle * to);
    const t = from + (to - from) * (before / (before - after) || 0);
    ray.far = t;
    this.#hitX = originX + directionX * t;
    this.#hitY = originY + directionY * t;
    this.#hitDetail = errorAngle * t;
    this.#isOnObject = false;
    this.#recorder?.hit(t);
  }

  describe(hit: TerrainHit): void {
    const ground = this.#ground;
    const x = this.#hitX;
    const y = this.#hitY;
    const detail = this.#hitDetail;
    const height = ground.heightAt(x, y, detail);
    const run = SLOPE_RUN * detail;
    // Beside a void the ground counts as level.
    hit.slopeX = (ground.heightAt(x + run, y, detail) - height) / run || 0;
    hit.slopeY = (ground.heightAt(x, y + run, detail) - height) / run || 0;
    hit.fromBelow = this.#fromBelow;
    hit.rayOffset = detail;
  }

  /** One stride short of where the ray below ended, or else where the ray enters the box. */
  #findStart(ray: ScratchRay): void {
    const errorAngle = this.#errorAngle;
    const enter = this.#enter;
    const { resumeAt } = this.#rayBelow;
    let t = Math.min(this.#leave, Math.max(enter, resumeAt * (1 - errorAngle)));
    let clearance = this.#stepTo(ray, t, t, errorAngle * t);
    if (t > enter) this.#recorder?.resume();
    // Ground that faces the eye can be nearer than it was one pixel lower. The ray then starts under it, and backs out.
    for (let back = errorAngle; !(clearance > 0) && t > enter; back *= 2) {
      t = Math.max(enter, t / (1 + back));
      clearance = this.#stepTo(ray, t, t, errorAngle * t);
    }
    this.#start = t;
    this.#startClearance = clearance;
    this.#leapsFrom = resumeAt > 0 && clearance > 0 ? t * (1 + STRIDES_BEFORE_LEAP * errorAngle) : 0;
  }

  endOnObject(ray: ScratchRay): void {
    this.#hitDetail = this.#errorAngle * ray.far;
    this.#isOnObject = true;
  }

  /** Strides until the ray is on the other side of the ground than it started on. */
  occludes(ray: ScratchRay): boolean {
    if (!this.#clip(ray)) return false;
    const hitDetail = this.#hitDetail;
    const leave = this.#leave;
    const closingRate = this.#closingRate;
    const side = (this.#isOnObject ? this.#entersUnderGround(ray) : this.#fromBelow) ? -1 : 1;
    for (let last = 0, t = this.#enter + SHADOW_STRIDE * hitDetail; t < leave;) {
      const detail = hitDetail + SHADOW_ERROR_ANGLE * t;
      const clearance = side * this.#stepTo(ray, last, t, detail);
      if (clearance < 0) {
        ray.far = t;
        this.#recorder?.hit(t);
        return true;
      }
      last = t;
      t += Math.max(SHADOW_STRIDE * detail, clearance / closingRate || 0);
    }
    return false;
  }

  #entersUnderGround({ originX, originY, originZ, directionX, directionY, directionZ }: ScratchRay): boolean {
    const t = this.#enter;
    const z = originZ + directionZ * t;
    return this.#ground.clearance(originX + directionX * t, originY + directionY * t, z, this.#hitDetail) < 0;
  }

  /** Counts a step, and gives the clearance at its end. */
  #stepTo(ray: ScratchRay, from: number, to: number, detail: number): number {
    const x = ray.originX + ray.directionX * to;
    const y = ray.originY + ray.directionY * to;
    this.steps++;
    this.#recorder?.stride(x, y, from, to, detail);
    return this.#ground.clearance(x, y, ray.originZ + ray.directionZ * to, detail);
  }

  /** Finds the part of the ray that is in the ground's box, and its closing rate. False if there is none. */
  #clip(ray: ScratchRay): boolean {
    const { box, steepest } = this.#ground;
    const { min, max } = box;
    const { originX, originY, originZ, directionX, directionY, directionZ } = ray;
    // Infinities from a direction of zero fall the right way, and NaN fails the last test.
    const west = (min[0] - originX) / directionX;
    const east = (max[0] - originX) / directionX;
    const south = (min[1] - originY) / directionY;
    const north = (max[1] - originY) / directionY;
    // The box of level ground would have no thickness.
    const bottom = (min[2] - this.#near - originZ) / directionZ;
    const top = (max[2] + this.#near - originZ) / directionZ;
    this.#enter = Math.max(0, Math.min(west, east), Math.min(south, north), Math.min(bottom, top));
    this.#leave = Math.min(ray.far, Math.max(west, east), Math.max(south, north), Math.max(bottom, top));
    this.#closingRate =
      steepest * Math.sqrt(directionX * directionX + directionY * directionY) + Math.abs(directionZ);
    return this.#enter < this.#leave;
  }
}
