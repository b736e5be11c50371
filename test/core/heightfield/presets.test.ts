import { describe, expect, it } from 'vitest';
import { gridStatistics } from '../../../src/core/geometry/grid.js';
import { diamondSquare } from '../../../src/core/heightfield/generate/diamond-square.js';
import { makePreset } from '../../../src/core/heightfield/generate/presets.js';
import { prepareTerrain } from '../../../src/core/heightfield/prepared-terrain.js';
import { finish } from '../../../src/core/work.js';
import { bruteForce, render } from '../../support/terrain.js';

const square = (options, side) => finish(diamondSquare({ seed: 1, roughness: 0.5, ...options }, side));

/** The root mean square of the Laplacian over the inner samples that `isCounted` accepts. */
function bend(heights, side, isCounted = () => true) {
  let [sum, count] = [0, 0];
  for (let y = 1; y < side - 1; y++) {
    for (let x = 1, at = y * side + 1; x < side - 1; x++, at++) {
      if (!isCounted(x, y)) continue;
      sum +=
        (heights[at - 1] + heights[at + 1] + heights[at - side] + heights[at + side] - 4 * heights[at]) ** 2;
      count++;
    }
  }
  return Math.sqrt(sum / count);
}

describe('diamond-square', () => {
  it('gives one terrain for one seed, and another for another', () => {
    expect(square({}, 33)).toEqual(square({}, 33));
    expect(square({ seed: 2 }, 33)).not.toEqual(square({}, 33));
  });

  it('gives the same terrain at a higher resolution', () => {
    const [coarse, fine] = [square({ hills: 2 }, 65), square({ hills: 2 }, 257)];
    const changes = coarse.map((height, at) =>
      Math.abs(height - fine[4 * (Math.floor(at / 65) * 257 + (at % 65))]),
    );
    // The displacements that follow are 2⁻⁵ and less, and together twice that.
    expect(Math.max(...changes)).toBeLessThan(2 ** -4);
    expect(Math.max(...coarse) - Math.min(...coarse)).toBeGreaterThan(0.5);
  });

  it('rounds its resolution up to a power of two plus one', () => {
    expect([3, 4, 128, 129, 130].map((side) => Math.sqrt(square({}, side).length))).toEqual([
      3, 5, 129, 129, 257,
    ]);
  });

  it.each([0.2, 0.35, 0.5, 0.7])(
    'has no spikes at old points and no creases along old lines, at roughness %d',
    (roughness) => {
      for (const seed of [1, 2, 3]) {
        const heights = square({ seed, roughness }, 257);
        const usual = bend(heights, 257);
        expect(bend(heights, 257, (x, y) => x % 32 === 0 && y % 32 === 0)).toBeLessThan(1.25 * usual);
        expect(bend(heights, 257, (x, y) => x % 32 === 0 || y % 32 === 0)).toBeLessThan(1.25 * usual);
      }
    },
  );

  it.each([0.4, 0.6])('keeps a share %d of its amplitude with each octave', (roughness) => {
    const [coarse, fine] = [129, 257].map((side) => bend(square({ roughness }, side), side));
    expect(fine / coarse).toBeCloseTo(roughness, 1.5);
  });
});

describe('the preset', () => {
  it('fractal is made and prepared with progress that never falls within a phase', () => {
    const reached = {};
    const listen = ({ phase, fraction }) => {
      expect(fraction, phase).toBeGreaterThanOrEqual(reached[phase] ?? 0);
      reached[phase] = fraction;
    };
    finish(prepareTerrain(finish(makePreset('fractal', { resolution: 513 }), listen).terrain), listen);
    expect(reached.generate).toBeCloseTo(1, 1);
  });

  it('mount has the heights of its formula, unclipped, with the spike at its centre', () => {
    const { grid } = finish(makePreset('mount')).terrain;
    // x = 0.1 and y = 0.05, so r2 = 0.3.
    expect(grid.heights[95 * 201 + 110]).toBeCloseTo(2 + (1.2 * Math.sin(1.5) ** 2) / (0.3 ** 1.5 + 0.47), 6);
    expect(grid.heights[100 * 201 + 100]).toBe(3);
    const { max } = gridStatistics(grid);
    const top = grid.heights.indexOf(max);
    expect(max).toBeGreaterThan(3.9);
    const [x, y] = [0.045 * ((top % 201) - 100), 0.045 * (100 - Math.floor(top / 201))];
    const grazing = { eye: [x, y - 20, max - 0.01], target: [x, y, max - 0.01], width: 1, height: 1 };
    expect(render(grid, grazing).hits).toBe(1);
  });

  it('forest has thousands of trees, each with its trunk in the ground', () => {
    const { terrain, scene } = finish(makePreset('forest', { seed: 4 }));
    const trunks = scene.objects.filter((_, index) => index % 13 === 0);
    expect(trunks.length).toBeGreaterThan(2000);
    for (const { vertices } of trunks.filter((_, index) => index % 250 === 0)) {
      const [foot, , tip] = vertices;
      const toGround = bruteForce(terrain.grid, tip, [0, 0, -1]);
      expect(toGround).toBeGreaterThan(5);
      expect(toGround).toBeLessThan(tip[2] - foot[2]);
    }
  });
});
