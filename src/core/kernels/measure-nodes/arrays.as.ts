// Reading and writing arrays and vectors, and the few SIMD operations that several parts need.

export function intAt(array: i32, index: i32): i32 {
  return load<i32>(array + 4 * index);
}

export function setInt(array: i32, index: i32, value: i32): void {
  store<i32>(array + 4 * index, value);
}

// The vector of three floats at a byte, with a fourth if it is a sphere or a cone.
export function xOf(at: i32): f64 {
  return load<f32>(at);
}

export function yOf(at: i32): f64 {
  return load<f32>(at, 4);
}

export function zOf(at: i32): f64 {
  return load<f32>(at, 8);
}

export function wOf(at: i32): f64 {
  return load<f32>(at, 12);
}

export function setVector(at: i32, x: f64, y: f64, z: f64): void {
  store<f32>(at, f32(x));
  store<f32>(at, f32(y), 4);
  store<f32>(at, f32(z), 8);
}

/** The squared distance between two vectors. */
export function squaredBetween(first: i32, second: i32): f64 {
  const x = xOf(first) - xOf(second);
  const y = yOf(first) - yOf(second);
  const z = zOf(first) - zOf(second);
  return x * x + y * y + z * z;
}

export function dot(first: i32, second: i32): f64 {
  return xOf(first) * xOf(second) + yOf(first) * yOf(second) + zOf(first) * zOf(second);
}

// One lane of a vector, four times.
export function allX(vector: v128): v128 {
  return f32x4.shuffle(vector, vector, 0, 0, 0, 0);
}

export function allY(vector: v128): v128 {
  return f32x4.shuffle(vector, vector, 1, 1, 1, 1);
}

export function allZ(vector: v128): v128 {
  return f32x4.shuffle(vector, vector, 2, 2, 2, 2);
}

export function allW(vector: v128): v128 {
  return f32x4.shuffle(vector, vector, 3, 3, 3, 3);
}

export function squaredLength(vector: v128): f32 {
  const squares = f32x4.mul(vector, vector);
  return f32x4.extract_lane(squares, 0) + f32x4.extract_lane(squares, 1) + f32x4.extract_lane(squares, 2);
}

/** Four dot products. */
export function dots(x: v128, y: v128, z: v128, otherX: v128, otherY: v128, otherZ: v128): v128 {
  return f32x4.add(f32x4.add(f32x4.mul(x, otherX), f32x4.mul(y, otherY)), f32x4.mul(z, otherZ));
}

/** The dot products of four vectors with the one at a byte. */
export function dotsWith(x: v128, y: v128, z: v128, at: i32): v128 {
  const other = v128.load(at);
  return dots(x, y, z, allX(other), allY(other), allZ(other));
}

/** The greatest of four floats that are not negative, which are in the order of their bits. */
export function greatest(values: v128): f64 {
  const halves = i32x4.max_s(values, i32x4.shuffle(values, values, 2, 3, 0, 1));
  return max(f32x4.extract_lane(halves, 0), f32x4.extract_lane(halves, 1));
}

/** Transposes four records of 16 bytes, whose numbers are at `indices`, into a row of their x, one of y and one of z. */
export function gatherRows(records: i32, indices: i32, rows: i32): void {
  const starts = i32x4.add(i32x4.shl(v128.load(indices), 4), i32x4.splat(records));
  const a = v128.load(i32x4.extract_lane(starts, 0));
  const b = v128.load(i32x4.extract_lane(starts, 1));
  const c = v128.load(i32x4.extract_lane(starts, 2));
  const d = v128.load(i32x4.extract_lane(starts, 3));
  const lowOfAC = f32x4.shuffle(a, c, 0, 4, 1, 5);
  const lowOfBD = f32x4.shuffle(b, d, 0, 4, 1, 5);
  v128.store(
    rows,
    f32x4.shuffle(f32x4.shuffle(a, c, 2, 6, 3, 7), f32x4.shuffle(b, d, 2, 6, 3, 7), 0, 4, 1, 5),
    32,
  );
  v128.store(rows, f32x4.shuffle(lowOfAC, lowOfBD, 2, 6, 3, 7), 16);
  v128.store(rows, f32x4.shuffle(lowOfAC, lowOfBD, 0, 4, 1, 5));
}
