/** A ray that is filled in again for each trace, so that inner loops allocate nothing. */
export class ScratchRay {
  originX = 0.5;
  originY = 0.5;
  originZ = 0.5;
  /** Of any length: distances along the ray are in multiples of it. */
  directionX = 0.5;
  directionY = 0.5;
  directionZ = 0.5;
  /** Hits count only before this. A trace that finds the nearest hit moves it there. */
  far = Infinity;

  /** As seven numbers, for a kernel: origin, direction and `far`. */
  writeTo(doubles: Float64Array, at: number): void {
    doubles[at] = this.originX;
    doubles[at + 1] = this.originY;
    doubles[at + 2] = this.originZ;
    doubles[at + 3] = this.directionX;
    doubles[at + 4] = this.directionY;
    doubles[at + 5] = this.directionZ;
    doubles[at + 6] = this.far;
  }
}
