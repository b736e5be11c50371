import { orient3d } from 'robust-predicates';
import { describe, expect, it } from 'vitest';
import { buildCornerTable } from '../../../src/core/geometry/mesh/corner-table.js';
import { PRIMITIVES } from '../../../src/core/geometry/shapes/primitives.js';
import { add, distance, dot, normalize, scale, subtract } from '../../../src/core/geometry/vector.js';
import { drawGaussMap } from '../../../src/core/morph/display/gauss-map.js';
import { normalOf } from '../../../src/core/morph/display/geometry.js';
import { IDENTITY } from '../../../src/core/geometry/linear-map.js';
import { matchSolids } from '../../../src/core/morph/match.js';
import { NormalDiagram } from '../../../src/core/morph/normal-diagram.js';
import { rises } from '../../../src/core/morph/predicates.js';
import { findArcs } from '../../../src/core/morph/search/diagram-boxes.js';
import { morphAt } from '../../../src/core/morph/tables.js';
import { seededRandom } from '../../../src/core/random.js';
import { finish } from '../../../src/core/work.js';
import { areaVectors, meshOf, pointsOf, randomDirection, solidOf, tilted } from '../../support/solids.js';

const [a, b] = [solidOf(PRIMITIVES.chair()), solidOf(tilted(PRIMITIVES.table(), [1, 2, 3], 1))];
const morph = finish(matchSolids(a, b));
const diagramOf = (solid) => finish(NormalDiagram.of(solid, IDENTITY));

describe('the Gauss map', () => {
  it("gives each of a morph's triangles the normal that it has half-way", () => {
    areaVectors(morphAt(morph, a.positions, b.positions, 0.5)).forEach((vector, triangle) =>
      expect(distance(normalOf(morph, a, b, triangle), normalize(vector))).toBeLessThan(1e-6),
    );
  });

  it('draws each crossing on an arc of A and on an arc of B, reflex edges included', () => {
    const map = finish(drawGaussMap(a, b, morph));
    expect(map.crossings.length / 3).toBe(morph.counts.edges / 2);
    for (const { arcs } of [map.a, map.b]) {
      const ends = pointsOf({ positions: arcs });
      const pieces = ends.flatMap((end, at) => (at % 2 ? [[ends[at - 1], end]] : []));
      for (const point of pointsOf({ positions: map.crossings })) {
        const detours = pieces.map(
          ([from, to]) => distance(from, point) + distance(point, to) - distance(from, to),
        );
        expect(Math.min(...detours)).toBeLessThan(1e-4);
      }
    }
  });

  it("draws a reflex edge's arc opposite the normals of its faces", () => {
    const { arcs, normals } = finish(drawGaussMap(a, b, morph)).a;
    const directions = pointsOf({ positions: normals });
    // All of a chair's edges are right angles, so each arc is 23 pieces from one axis to another.
    const ends = pointsOf({ positions: arcs }).filter((_, at) => at % 46 === 0 || at % 46 === 45);
    const expected = a.opposites.reduce((list, opposite, corner) => {
      const [own, other] = [corner, opposite].map((side) => directions[Math.floor(side / 3)]);
      const [tip, across] = [corner, opposite].map((side) => pointsOf(a)[a.triangles[side]]);
      const sign = -Math.sign(dot(own, subtract(across, tip)));
      return opposite < corner || dot(own, other) > 0.5
        ? list
        : [...list, scale(own, sign), scale(other, sign)];
    }, []);
    expect(ends).toHaveLength(expected.length);
    ends.forEach((end, at) => expect(distance(end, expected[at])).toBeLessThan(1e-6));
  });

  it("boxes each arc with room for the rounding of its faces' normals", () => {
    const diagram = diagramOf(solidOf(PRIMITIVES.block()));
    const { boxes } = finish(findArcs(diagram));
    // A block's arcs lie in the planes of the axes, where a box without room would have no thickness.
    for (let at = 0; at < boxes.length; at += 6)
      for (const axis of [0, 1, 2])
        expect(boxes[at + axis + 3] - boxes[at + axis]).toBeGreaterThan(Number.EPSILON);
  });
});

it("finds whether an edge rises along a face that it all but lies in, as Shewchuk's orient3d does", () => {
  const random = seededRandom(1);
  const FACES = [
    [0, 1, 2],
    [0, 3, 1],
    [1, 3, 2],
    [2, 3, 0],
  ];
  const origin = [0, 0, 0];
  const diagramAt = (points) => diagramOf(finish(buildCornerTable(meshOf(points, FACES))).table);
  for (let trial = 0; trial < 200; trial++) {
    const [u, v, w] = [0, 1, 2].map(() => randomDirection(random));
    const edge = add(scale(u, random()), scale(v, random()));
    // Corner 2 faces the edge from vertex 0 to vertex 1.
    const answer = rises(diagramAt([origin, u, v, w]), 0, diagramAt([origin, edge, w, v]), 2);
    expect(answer).toBe(orient3d(...origin, ...u, ...v, ...edge) < 0);
  }
});
