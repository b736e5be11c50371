/** Σ light × cos θ in one channel, for right normals and for the classic wrong ones. */
import type { Grid } from '../../geometry/grid.js';
import type { Mistake } from './fit.js';
import { DOUBTFUL, LIT, type GBuffer } from './g-buffer.js';

export interface Normals {
  kind: 'flat' | 'smooth';
  /** What the slopes east and north are multiplied by. */
  factors: [number, number];
  isUnit: boolean;
  isSwapped?: boolean;
  mistake?: Mistake;
}

const KINDS = ['flat', 'smooth'] as const;
export const RIGHT_NORMALS = KINDS.map((kind): Normals => ({ kind, factors: [1, 1], isUnit: true }));

export function wrongNormals({ cellSize }: Grid): Normals[] {
  const reversed = (which: string): Mistake => ({
    code: 'reversed-slope',
    message: `The normals lean the wrong way ${which}. A normal is along (−∂z/∂x, −∂z/∂y, 1), with y to the north.`,
  });
  const changes: Partial<Normals>[] = [
    { factors: [-1, -1], mistake: reversed('in x and in y') },
    { factors: [-1, 1], mistake: reversed('in x') },
    { factors: [1, -1], mistake: reversed('in y') },
    {
      factors: cellSize,
      mistake: {
        code: 'slope-per-cell',
        message: 'The normals take differences of height as slopes. Divide them by the size of a cell.',
      },
    },
    {
      isSwapped: true,
      mistake: { code: 'swapped-slopes', message: 'The normals have their x and y exchanged.' },
    },
    {
      isUnit: false,
      mistake: {
        code: 'normal-not-unit',
        message: 'The normals are not of unit length, so steep ground is too bright.',
      },
    },
  ];
  return RIGHT_NORMALS.flatMap((normals) => changes.map((change) => ({ ...normals, ...change })));
}

/** Other smooth normals, such as the means of triangles' normals, lean this share of a cell's bend away from ours. */
const SMOOTH_SLACK = 0.5;

/** The light at one pixel of the ground at a time. */
export class DirectLight {
  /** From the lights that it surely sees, from those that it may see, and from all that it faces. */
  sure = 0.5;
  possible = 0.5;
  unshadowed = 0.5;
  /** How far another right normal may change it. */
  slack = 0.5;
  /** From each light, were it seen; negated if it is not. */
  readonly parts: Float64Array;
  readonly #buffer: GBuffer;
  readonly #normals: Normals;
  readonly #channel: number;

  constructor(buffer: GBuffer, normals: Normals, channel: number) {
    this.#buffer = buffer;
    this.#normals = normals;
    this.#channel = channel;
    this.parts = new Float64Array(buffer.lightColors.length);
  }

  /** At one entry of the G-buffer. */
  measure(at: number): this {
    const { slopes, bends, toLights, shadows, lightColors } = this.#buffer;
    const { kind, factors, isUnit, isSwapped } = this.#normals;
    const x = -factors[0] * slopes[kind][2 * at + (isSwapped ? 1 : 0)];
    const y = -factors[1] * slopes[kind][2 * at + (isSwapped ? 0 : 1)];
    const scale = isUnit ? 1 / Math.sqrt(x * x + y * y + 1) : 1;
    this.sure = this.possible = this.unshadowed = this.slack = 0;
    for (let light = 0, slot = at * lightColors.length; light < lightColors.length; light++, slot++) {
      const color = lightColors[light][this.#channel];
      const part =
        color *
        scale *
        Math.max(0, x * toLights[3 * slot] + y * toLights[3 * slot + 1] + toLights[3 * slot + 2]);
      this.unshadowed += part;
      if (shadows[slot] === LIT) this.sure += part;
      if (shadows[slot] >= DOUBTFUL) this.possible += part;
      if (shadows[slot] >= DOUBTFUL && kind === 'smooth')
        this.slack += SMOOTH_SLACK * color * scale * bends[at];
      this.parts[light] = shadows[slot] === LIT ? part : -part;
    }
    return this;
  }

  /** The other values that it could have with a fault in the shadows: of all lights, or of one. */
  alternatives(): number[] {
    const values = [0, this.unshadowed];
    for (const part of this.parts) values.push(this.sure - part);
    return values.filter((value, at) => value !== this.sure && values.indexOf(value) === at);
  }
}
