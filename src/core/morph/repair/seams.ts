import { facingEdge, type CornerTable } from '../../geometry/mesh/corner-table.js';
import type { Mesh } from '../../geometry/mesh.js';
import { distance, vectorAt } from '../../geometry/vector.js';
import { forEachInSlices } from '../../slices.js';
import type { Work } from '../../work.js';

/** Wide enough that most vertices reach into one cell of the hash grid only. */
const CELL_IN_REACHES = 16;
const VERTICES_PER_STEP = 2048;

/** Drops the triangles that name a vertex twice. The result has its own copy of the rest. */
export function withoutCollapsed({ positions, triangles }: Mesh): Mesh {
  const kept = new Uint32Array(triangles.length);
  let length = 0;
  for (let at = 0; at < triangles.length; at += 3) {
    const a = (kept[length] = triangles[at]);
    const b = (kept[length + 1] = triangles[at + 1]);
    const c = (kept[length + 2] = triangles[at + 2]);
    if (a !== b && b !== c && c !== a) length += 3;
  }
  return { positions, triangles: kept.slice(0, length) };
}

/** Joins border vertices within `reach` of each other, as along a seam that was computed twice. */
export function* weldBorders(table: CornerTable, borders: number[], reach: number): Work<Mesh> {
  const { positions, triangles } = table;
  const vertices = [...new Set(borders.flatMap((corner) => facingEdge(table, corner)))];
  const cellSize = CELL_IN_REACHES * reach;
  const cells = new Map<string, number[]>();
  const merged = new Map<number, number>();
  const weld = (vertex: number): void => {
    const point = vectorAt(positions, vertex);
    const home = point.map((value) => Math.round(value / cellSize)).join();
    const twin = cells.get(home)?.find((other) => distance(point, vectorAt(positions, other)) <= reach);
    if (twin !== undefined) return void merged.set(vertex, twin);
    // A vertex is listed in every cell that it can reach, so that a later one need look in its own cell only.
    const [xs, ys, zs] = point.map(
      (value) => new Set([-reach, reach].map((by) => Math.round((value + by) / cellSize))),
    );
    const list = (cell: string): unknown => cells.set(cell, [...(cells.get(cell) ?? []), vertex]);
    for (const x of xs) for (const y of ys) for (const z of zs) list(`${x},${y},${z}`);
  };
  yield* forEachInSlices('weld', vertices, VERTICES_PER_STEP, weld);
  return withoutCollapsed({ positions, triangles: triangles.map((vertex) => merged.get(vertex) ?? vertex) });
}
