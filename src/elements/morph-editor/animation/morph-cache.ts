import {
  alignmentOf,
  type Animation,
  type MovingMorph,
  type Shape,
} from '../../../core/animation/animation.js';
import { PRIMITIVE_NAMES } from '../../../core/geometry/shapes/primitive-names.js';
import { rotationOf } from '../../../core/motion/pose.js';
import type { DrawnMorph, FittedSolid } from '../../../workers/morph-service.js';
import type { TaskContext } from '../../figure/stages/stage.js';
import type { ModeHost } from '../mode.js';

/** Turning both shapes alike changes their rotation by rounding alone. A step of this grid is less than the perturbation. */
const ROTATION_STEPS = 1e11;

interface Match {
  from: Shape;
  to: Shape;
  geometry: DrawnMorph;
}

/** Makes the solids and the morph tables that a document needs, and each of them only once. */
export class MorphCache {
  /** Matchings so far, and the time that they took. */
  matchings = 0;
  milliseconds = 0;
  /** A first document has been matched. */
  ready = false;

  readonly #host: ModeHost;
  readonly #primitives = new Map<string, FittedSolid>();
  readonly #imported = new WeakMap<object, FittedSolid>();
  readonly #cacheKeys = new WeakMap<MovingMorph, string>();
  readonly #meshNumbers = new WeakMap<object, number>();
  #meshCount = 0;
  readonly #byKey = new Map<string, Match>();
  /** Each morph's last match, which stands in while a new one is made. */
  readonly #byMorph = new Map<number, Match>();

  constructor(host: ModeHost, document: () => Animation | undefined) {
    this.#host = host;
    host.stage({
      inputs: () =>
        document() && [
          document()!
            .morphs.map((morph) => `${morph.id} ${this.#cacheKeyOf(morph)}`)
            .join(),
        ],
      run: (_, context) => this.#matchAll(document()!, context),
    });
  }

  solid(shape: Shape): FittedSolid | undefined {
    return typeof shape === 'string' ? this.#primitives.get(shape) : this.#imported.get(shape);
  }

  /** Of the sphere round a shape of size one. Until the shape is made, that round its box. */
  radius(shape: Shape): number {
    return this.solid(shape)?.radius ?? Math.sqrt(3) / 2;
  }

  geometry(morph: MovingMorph): DrawnMorph | undefined {
    const match = this.#byKey.get(this.#cacheKeyOf(morph)) ?? this.#byMorph.get(morph.id);
    return match?.from === morph.from.shape && match.to === morph.to.shape ? match.geometry : undefined;
  }

  /** Rejects for a mesh that cannot be morphed. */
  async prepare(shape: Shape, context: TaskContext): Promise<FittedSolid> {
    const { workers } = this.#host;
    if (typeof shape !== 'string') {
      if (!this.solid(shape))
        this.#imported.set(shape, await workers.first.run(context, 'solid', shape.name, shape.mesh));
    } else if (this.#primitives.size < PRIMITIVE_NAMES.length) {
      // They are tiny, and with all at hand a newly chosen one can be stood on the floor at once.
      const make = async (name: typeof shape): Promise<unknown> =>
        this.#primitives.set(name, await workers.first.run(context, 'primitive', name, 'y'));
      await Promise.all(PRIMITIVE_NAMES.map(make));
    }
    return this.solid(shape)!;
  }

  /** The two shapes and their relative rotation: all that a matching depends on. */
  #cacheKeyOf(morph: MovingMorph): string {
    if (this.#cacheKeys.has(morph)) return this.#cacheKeys.get(morph)!;
    const names = [morph.from.shape, morph.to.shape].map((shape) => {
      if (typeof shape === 'string') return shape;
      if (!this.#meshNumbers.has(shape)) this.#meshNumbers.set(shape, ++this.#meshCount);
      return this.#meshNumbers.get(shape);
    });
    const key = [
      ...names,
      ...rotationOf(alignmentOf(morph)).map((entry) => Math.round(entry * ROTATION_STEPS)),
    ].join(' ');
    this.#cacheKeys.set(morph, key);
    return key;
  }

  async #matchAll(animation: Animation, context: TaskContext): Promise<void> {
    // Asking for one primitive makes them all.
    await this.prepare('block', context);
    const failures: unknown[] = [];
    // A morph that cannot be matched must hide neither the others nor the editor, where it can be changed.
    for (const morph of animation.morphs) {
      await this.#match(morph, context).catch((thrown) => failures.push(thrown));
      context.signal.throwIfAborted();
    }
    this.ready = true;
    const [keys, ids] = [
      animation.morphs.map((morph) => this.#cacheKeyOf(morph)),
      animation.morphs.map(({ id }) => id),
    ];
    for (const key of this.#byKey.keys()) if (!keys.includes(key)) this.#byKey.delete(key);
    for (const id of this.#byMorph.keys()) if (!ids.includes(id)) this.#byMorph.delete(id);
    if (failures.length > 0) throw failures[0];
  }

  async #match(morph: MovingMorph, context: TaskContext): Promise<void> {
    const [key, from, to] = [this.#cacheKeyOf(morph), morph.from.shape, morph.to.shape];
    if (!this.#byKey.has(key)) {
      const [a, b] = [await this.prepare(from, context), await this.prepare(to, context)];
      const { morph: geometry, warnings } = await this.#host.workers.first.run(
        context,
        'match',
        a,
        b,
        rotationOf(alignmentOf(morph)),
      );
      this.#byKey.set(key, { from, to, geometry });
      if (warnings.length > 0) this.#host.status.notify(...warnings);
      this.matchings++;
      this.milliseconds += geometry.ms;
    }
    this.#byMorph.set(morph.id, this.#byKey.get(key)!);
  }
}
