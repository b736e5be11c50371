import { FigureError } from '../../errors.js';
import { formatError } from '../../formats/file-errors.js';
import type { FaceLists } from '../../formats/mmf/mmf.js';
import { NumberList } from '../../formats/number-list.js';
import { triangleCount, vertexCount, type Mesh } from '../../geometry/mesh.js';
import { forEachIndex } from '../../slices.js';
import type { Work } from '../../work.js';
import { CollapsingMesh, faceOf } from './collapsing-mesh.js';
import { BATCH, prefetchIntegers } from './prefetch.js';
import type { Sequence } from './sequence.js';

/** Real sequences touch about 6 faces for each face of the mesh. One that keeps moving a huge fan has no end. */
const MAX_TOUCHES = 1e8;

const CONTRACTIONS_PER_STEP = 4096;

const CURE = 'The contractions do not belong to this mesh. Write the file again, or remove them.';

/** Applies contractions one by one, and checks what a file says of each against the mesh. */
export class Replay {
  /** Per vertex, the contraction that merged it away, or −1. */
  readonly #mergedIn: Int32Array;
  /** Per face, the number of the last list that should hold it. It is negated once the file's list is seen to. */
  readonly #dueIn: Int32Array;
  readonly #batch = new Int32Array(2 * BATCH);
  #list = 0;
  #touches = 0;
  readonly #name: string;
  readonly #mesh: Mesh;
  readonly #sequence: Sequence;
  readonly #collapsing: CollapsingMesh;

  /** `collapsing` may have more faces after the mesh's own, of which the file knows nothing. */
  constructor(name: string, mesh: Mesh, sequence: Sequence, collapsing: CollapsingMesh) {
    this.#name = name;
    this.#mesh = mesh;
    this.#sequence = sequence;
    this.#collapsing = collapsing;
    this.#mergedIn = new Int32Array(vertexCount(mesh)).fill(-1);
    this.#dueIn = new Int32Array(sequence.killed ? triangleCount(mesh) : 0);
  }

  /** Selects contraction `index`, which the caller must then carry out. */
  select(index: number): void {
    const collapsing = this.#collapsing;
    const mergedIn = this.#mergedIn;
    const { pairs, killed, changed } = this.#sequence;
    if (index % BATCH === 0) this.#prefetch(index);
    for (let at = 2 * index; at < 2 * index + 2; at++) {
      if (mergedIn[pairs[at]] < 0) continue;
      const earlier = this.#placeOf(mergedIn[pairs[at]]);
      throw this.#error(index, `vertex ${pairs[at] + 1} is dead: it merged into another at ${earlier}.`);
    }
    mergedIn[pairs[2 * index + 1]] = index;
    collapsing.select(pairs[2 * index], pairs[2 * index + 1]);
    this.#touches += collapsing.changedCount;
    if (this.#touches > MAX_TOUCHES) {
      throw new FigureError(
        'limit',
        `${this.#name}: its contractions change more than ${MAX_TOUCHES / 1e6} million faces in all. Use the mesh without them.`,
      );
    }
    if (killed) this.#compare(index, 'killed', killed, collapsing.killedCount);
    if (changed) this.#compare(index, 'changed', changed, collapsing.changedCount);
  }

  #prefetch(start: number): void {
    const { pairs, count } = this.#sequence;
    const vertices = this.#batch;
    const size = 2 * Math.min(BATCH, count - start);
    for (let at = 0; at < size; at++) vertices[at] = pairs[2 * start + at];
    this.#collapsing.prefetch(vertices, size);
    prefetchIntegers(this.#mergedIn, 1, vertices, size);
  }

  /** Checks one of the file's lists against the `count` faces that are due in it, both ways and in any order. */
  #compare(index: number, kind: 'killed' | 'changed', { starts, faces }: FaceLists, count: number): void {
    const collapsing = this.#collapsing;
    const dueIn = this.#dueIn;
    const list = ++this.#list;
    const dueFace = (at: number): number =>
      kind === 'killed' ? collapsing.killed[at] : faceOf(collapsing.changed[at]);
    for (let at = 0; at < count; at++) if (dueFace(at) < dueIn.length) dueIn[dueFace(at)] = list;
    for (let at = starts[index]; at < starts[index + 1]; at++) {
      const face = faces[at];
      if (Math.abs(dueIn[face]) === list) dueIn[face] = -list;
      else if (!this.#repeatsAVertex(face)) {
        const fact = collapsing.isAlive(face)
          ? `it does not hold ${this.#rule(index, kind)}`
          : 'it is dead already';
        throw this.#error(index, `face ${face + 1} is listed as ${kind}, but ${fact}.`);
      }
    }
    for (let at = 0; at < count; at++) {
      const face = dueFace(at);
      if (face >= dueIn.length || dueIn[face] !== list || this.#repeatsAVertex(face)) continue;
      throw this.#error(
        index,
        `face ${face + 1} holds ${this.#rule(index, kind)}, but is not listed as ${kind}.`,
      );
    }
  }

  /** The format does not say when a face that is degenerate from the start dies, so any listing of it passes. */
  #repeatsAVertex(face: number): boolean {
    return new Set(this.#mesh.triangles.subarray(3 * face, 3 * face + 3)).size < 3;
  }

  #rule(index: number, kind: 'killed' | 'changed'): string {
    const [kept, merged] = this.#sequence.pairs.subarray(2 * index);
    return `${kind === 'killed' ? 'both' : 'just one of'} vertices ${kept + 1} and ${merged + 1}`;
  }

  #placeOf(index: number): string {
    const { lines } = this.#sequence;
    return lines ? `line ${lines[index]}` : `contraction ${index + 1}`;
  }

  #error(index: number, cause: string): FigureError {
    return formatError(`${this.#name}, ${this.#placeOf(index)}`, `${cause} ${CURE}`);
  }
}

/** The faces that each contraction kills and changes. Throws if the sequence contradicts the mesh. */
export function* faceLists(
  mesh: Mesh,
  sequence: Sequence,
  name = 'The mesh',
): Work<Record<'killed' | 'changed', FaceLists>> {
  const collapsing = new CollapsingMesh(vertexCount(mesh), mesh.triangles);
  const replay = new Replay(name, mesh, sequence, collapsing);
  const [killedStarts, changedStarts] = [0, 1].map(() => new Uint32Array(sequence.count + 1));
  const [killed, changed] = [0, 1].map(() => new NumberList(Uint32Array));
  yield* forEachIndex('replay', sequence.count, CONTRACTIONS_PER_STEP, (index) => {
    replay.select(index);
    for (let at = 0; at < collapsing.killedCount; at++) killed.push(collapsing.killed[at]);
    for (let at = 0; at < collapsing.changedCount; at++) changed.push(faceOf(collapsing.changed[at]));
    killedStarts[index + 1] = killed.length;
    changedStarts[index + 1] = changed.length;
    collapsing.contract();
  });
  return {
    killed: { starts: killedStarts, faces: killed.toArray() },
    changed: { starts: changedStarts, faces: changed.toArray() },
  };
}
