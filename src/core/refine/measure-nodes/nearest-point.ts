/**
 * The squared distance from `point` to the triangle with vertices a, b and c. The nearest point's weights
 * for the three go to `weights`; all are positive only if it lies inside.
 */
export function squaredDistanceToTriangle(
  positions: Float32Array,
  a: number,
  b: number,
  c: number,
  point: Float64Array,
  weights: Float64Array,
): number {
  const ax = positions[3 * a];
  const ay = positions[3 * a + 1];
  const az = positions[3 * a + 2];
  const ux = positions[3 * b] - ax;
  const uy = positions[3 * b + 1] - ay;
  const uz = positions[3 * b + 2] - az;
  const vx = positions[3 * c] - ax;
  const vy = positions[3 * c + 1] - ay;
  const vz = positions[3 * c + 2] - az;
  const px = point[0] - ax;
  const py = point[1] - ay;
  const pz = point[2] - az;
  const uu = ux * ux + uy * uy + uz * uz;
  const uv = ux * vx + uy * vy + uz * vz;
  const vv = vx * vx + vy * vy + vz * vz;
  const pu = px * ux + py * uy + pz * uz;
  const pv = px * vx + py * vy + pz * vz;
  const determinant = uu * vv - uv * uv;
  let s = vv * pu - uv * pv;
  let t = uu * pv - uv * pu;
  if (s > 0 && t > 0 && s + t < determinant) {
    s /= determinant;
    t /= determinant;
  } else {
    // The nearest point of each edge, compared by its squared distance less that of a.
    const alongU = pu <= 0 ? 0 : pu >= uu ? 1 : pu / uu;
    const alongV = pv <= 0 ? 0 : pv >= vv ? 1 : pv / vv;
    const ww = uu - 2 * uv + vv;
    const pw = pv - pu - uv + uu;
    const alongW = pw <= 0 ? 0 : pw >= ww ? 1 : pw / ww;
    const onU = alongU * (alongU * uu - 2 * pu);
    const onV = alongV * (alongV * vv - 2 * pv);
    const onW = uu - 2 * pu + alongW * (alongW * ww - 2 * pw);
    const isOnW = onW < onU && onW < onV;
    s = isOnW ? 1 - alongW : onU <= onV ? alongU : 0;
    t = isOnW ? 1 - s : onU <= onV ? 0 : alongV;
  }
  weights[0] = 1 - s - t;
  weights[1] = s;
  weights[2] = t;
  const dx = px - s * ux - t * vx;
  const dy = py - s * uy - t * vy;
  const dz = pz - s * uz - t * vz;
  return dx * dx + dy * dy + dz * dz;
}
