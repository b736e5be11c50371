/** Gets a sample's weights for the triangle's second and third corners, and the radius that covers its cell. */
export type SampleVisitor = (b1: number, b2: number, radius: number) => void;

/**
 * Covers a triangle with rectangular cells, in rows along its longest side. Unlike subdivision, this gives a sliver
 * only one row. Each sample lies on the triangle, so the splats overhang its edges by less than half a cell.
 */
export class TriangleSampler {
  readonly #positions: Float32Array;
  readonly #triangles: Uint32Array;
  /** The triangle laid flat: its base runs from (0, 0) to (base, 0), and its apex is at (foot, height). */
  #base = 0;
  #foot = 0;
  #height = 0;
  /** The corner at which the base starts. */
  #first = 0;

  constructor(positions: Float32Array, triangles: Uint32Array) {
    this.#positions = positions;
    this.#triangles = triangles;
  }

  count(triangle: number, spacing: number): number {
    this.#layFlat(triangle);
    const rows = Math.ceil(this.#height / spacing);
    let count = 0;
    for (let row = 0; row < rows; row++) count += Math.ceil((this.#base * (1 - row / rows)) / spacing);
    return count;
  }

  sample(triangle: number, spacing: number, visit: SampleVisitor): void {
    this.#layFlat(triangle);
    const [base, foot, height, first] = [this.#base, this.#foot, this.#height, this.#first];
    const heightAt = (x: number): number => height * (x < foot ? x / foot : (base - x) / (base - foot));
    const rows = Math.ceil(height / spacing);
    const cellHeight = height / rows;
    for (let row = 0; row < rows; row++) {
      const bottom = row * cellHeight;
      const width = base * (1 - row / rows);
      const cells = Math.ceil(width / spacing);
      const halfWidth = width / cells / 2;
      for (let cell = 0; cell < cells; cell++) {
        const x = (foot * row) / rows + (2 * cell + 1) * halfWidth;
        // At the ends of a row, the triangle's sides cut into the cell. The sample lies half way up what is left at x,
        // and must reach the highest point that is left anywhere in the cell.
        const aboveBottom = Math.min(cellHeight, heightAt(x) - bottom) / 2;
        const peak =
          Math.abs(x - foot) <= halfWidth ? height : heightAt(x < foot ? x + halfWidth : x - halfWidth);
        const toTop = Math.min(cellHeight, peak - bottom) - aboveBottom;
        // Barycentric weights of the apex, and of the base's two ends.
        const apex = (bottom + aboveBottom) / height;
        const end = (x - apex * foot) / base;
        const start = 1 - end - apex;
        const radius = Math.sqrt(halfWidth * halfWidth + toTop * toTop);
        if (first === 0) visit(end, apex, radius);
        else if (first === 1) visit(start, end, radius);
        else visit(apex, start, radius);
      }
    }
  }

  #layFlat(triangle: number): void {
    const ab = this.#squaredSide(triangle, 0);
    const bc = this.#squaredSide(triangle, 1);
    const ca = this.#squaredSide(triangle, 2);
    const first = (this.#first = ab >= bc && ab >= ca ? 0 : bc >= ca ? 1 : 2);
    // The squares of the base, of the side that falls from the apex to its end, and of the one that rises from its start.
    const base = first === 0 ? ab : first === 1 ? bc : ca;
    const falling = first === 0 ? bc : first === 1 ? ca : ab;
    const rising = first === 0 ? ca : first === 1 ? ab : bc;
    this.#base = Math.sqrt(base);
    // By the law of cosines.
    this.#foot = (base + rising - falling) / (2 * this.#base);
    this.#height = Math.sqrt(Math.max(0, rising - this.#foot ** 2));
  }

  #squaredSide(triangle: number, corner: number): number {
    const positions = this.#positions;
    const from = 3 * this.#triangles[3 * triangle + corner];
    const to = 3 * this.#triangles[3 * triangle + ((corner + 1) % 3)];
    return (
      (positions[to] - positions[from]) ** 2 +
      (positions[to + 1] - positions[from + 1]) ** 2 +
      (positions[to + 2] - positions[from + 2]) ** 2
    );
  }
}
