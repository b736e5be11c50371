import { mat4, vec3 } from 'gl-matrix';
import { describe, expect, it } from 'vitest';
import { alignmentOf, lengthOf, momentOf, momentsAt } from '../../../src/core/animation/animation.js';
import { replaceMorph } from '../../../src/core/animation/edits/chains.js';
import {
  deleteKey,
  insertKey,
  insertLoop,
  moveKey,
  withPose,
} from '../../../src/core/animation/edits/keys.js';
import {
  addMorph,
  copyOf,
  deleteMorph,
  firstMorph,
  withDuration,
  morphAfter,
} from '../../../src/core/animation/edits/morphs.js';
import { trailOf } from '../../../src/core/animation/view/bounds.js';
import { History } from '../../../src/core/animation/edits/history.js';
import { furniture } from '../../../src/core/animation/presets/animations.js';
import { readAnimation } from '../../../src/core/animation/files/read-animation.js';
import { writeAnimation } from '../../../src/core/animation/files/write-animation.js';
import { cone } from '../../../src/core/geometry/shapes/primitives.js';
import { distance, lerp } from '../../../src/core/geometry/vector.js';
import { Path } from '../../../src/core/motion/path.js';
import { matrixOf, poseAt, rotationOf, toWorldPoint } from '../../../src/core/motion/pose.js';
import { seededRandom } from '../../../src/core/random.js';
import { fuzz } from '../../support/fuzz.js';
import { randomPose } from '../../support/poses.js';
import { morphFixture } from '../../support/solids.js';

const random = seededRandom(1);
const flying = {
  ...firstMorph(),
  keys: [0, 1, 2, 3].map(() => randomPose(random)),
  placement: randomPose(random),
};
const read = (text) => readAnimation({ name: 'film.json', bytes: new TextEncoder().encode(text) });
const withoutIds = ({ morphs }) => morphs.map((morph) => ({ ...morph, id: 0 }));

describe('a moving morph', () => {
  it('puts a vertex at M(t)·[(1 − t)·a + t·M(1)⁻¹·P·b]', () => {
    const [a, b] = [
      [0.3, -0.2, 0.5],
      [-0.4, 0.1, 0.2],
    ];
    const alignment = mat4.multiply(
      [],
      mat4.invert([], matrixOf(flying.keys.at(-1))),
      matrixOf(flying.placement),
    );
    for (const t of [0, 0.2, 0.5, 0.9, 1]) {
      const blend = lerp(a, vec3.transformMat4([], b, alignment), t);
      const expected = vec3.transformMat4([], blend, matrixOf(new Path(flying.keys).at(t)));
      const { from, to } = momentOf(flying, t);
      expect(distance(lerp(toWorldPoint(from, a), toWorldPoint(to, b), t), expected)).toBeLessThan(1e-12);
    }
  });

  it('starts exactly as A at its first key, and ends exactly as B in its place', () => {
    expect(momentOf(flying, 0).from).toEqual(flying.keys[0]);
    expect(momentOf(flying, 1).to).toEqual(flying.placement);
  });

  it('waits before its start and stays after its end, while others overlap it', () => {
    const animation = {
      morphs: [
        { ...flying, start: 1, duration: 2 },
        { ...copyOf(flying), start: 2, duration: 4 },
      ],
    };
    const times = (seconds) => momentsAt(animation, seconds).map(({ t }) => t);
    expect([0, 2.5, 4, 6].map(times)).toEqual([
      [0, 0],
      [0.75, 0.125],
      [1, 0.5],
      [1, 1],
    ]);
    expect(lengthOf(animation)).toBe(6);
  });

  it('is one object with the morph that goes on from it, also after its end is edited', () => {
    const chain = addMorph({ morphs: [flying] }, { ...morphAfter(flying), start: 4 });
    const edited = replaceMorph(chain, {
      ...withPose(flying, 'to', poseAt([9, 9, 9])),
      to: { ...flying.to, shape: 'cone' },
    });
    for (const animation of [chain, edited]) {
      const shown = (seconds) =>
        momentsAt(animation, seconds).map(({ morph }) => animation.morphs.indexOf(morph));
      expect([0, 3.5, 4, 7].map(shown)).toEqual([[0], [0], [1], [1]]);
    }
    expect(momentsAt(deleteMorph(chain, flying.id), 0)).toHaveLength(1);
  });
});

describe('a chain of morphs', () => {
  it('is two objects where the second starts in the same place with another shape or size', () => {
    const next = morphAfter(flying);
    for (const other of [{ shape: 'cone' }, { size: 2 }])
      expect(momentsAt({ morphs: [flying, { ...next, from: { ...next.from, ...other } }] }, 0)).toHaveLength(
        2,
      );
  });

  it('stays one object, whichever end of whichever morph is moved, turned or given another shape', () => {
    const first = firstMorph();
    const second = morphAfter(first);
    let animation = { morphs: [first, second, morphAfter(second)] };
    for (let step = 0; step < 60; step++) {
      const morph = animation.morphs[step % 3];
      const [side, poseId] = random() < 0.5 ? ['from', 0] : ['to', 'to'];
      const edited =
        random() < 0.5
          ? withPose(morph, poseId, randomPose(random))
          : {
              ...morph,
              [side]: { shape: random() < 0.5 ? 'cone' : 'chair', size: 1 + random(), color: '#123456' },
            };
      animation = replaceMorph(animation, edited);
      expect(animation.morphs[step % 3]).toBe(edited);
      for (const seconds of [0, 2, 4, 7, 9]) expect(momentsAt(animation, seconds)).toHaveLength(1);
    }
  });
});

describe('edits', () => {
  it('insert a key half-way along the screw, never before the first or after the last', () => {
    const { morph, index } = insertKey(flying, 1);
    expect(index).toBe(2);
    expect(morph.keys).toEqual(flying.keys.toSpliced(2, 0, new Path(flying.keys).at(0.5)));
    expect([3, 'to'].map((near) => insertKey(flying, near).index)).toEqual([3, 3]);
    expect(insertKey({ ...flying, keys: [flying.keys[0]] }, 0).morph.keys[1].O).toEqual(flying.placement.O);
  });

  it('insert a loop: one whole turn, upside down at the top, that crosses its own way and never dips', () => {
    const { morph, index } = insertLoop(firstMorph(), 0);
    const { screws } = new Path(morph.keys);
    expect(screws.reduce((sum, { angle, direction }) => sum + angle * direction[2], 0)).toBeCloseTo(
      2 * Math.PI,
      2,
    );
    expect(Math.min(...trailOf(morph).map((point) => point[1]))).toBe(morph.keys[0].O[1]);
    expect(morph.keys[index].V[1]).toBeCloseTo(-1, 2);
    expect(morph.keys[index - 1].O[0]).toBeGreaterThan(morph.keys[index + 1].O[0]);
    expect(Math.max(...morph.keys.map(({ O }) => O[1]))).toBe(morph.keys[index].O[1]);
  });

  it('reorder and delete keys, but keep the only one', () => {
    const [a, b, c, d] = flying.keys;
    expect(moveKey(flying, 0, 2).keys).toEqual([b, c, a, d]);
    expect(deleteKey(flying, 1).keys).toEqual([a, c, d]);
    expect(deleteKey({ ...flying, keys: [a] }, 0).keys).toEqual([a]);
  });

  it('carry the last key along with B only while it stands at B, and never turn it', () => {
    const [fresh, pose] = [firstMorph(), randomPose(random)];
    expect(withPose(fresh, 'to', pose).keys[1]).toEqual(poseAt(pose.O));
    expect(withPose(flying, 'to', pose).keys).toEqual(flying.keys);
    const moved = withPose(flying, 'to', { ...flying.placement, O: [7, 8, 9] });
    expect(rotationOf(alignmentOf(moved))).toEqual(rotationOf(alignmentOf(flying)));
  });
});

describe('history', () => {
  it('undoes and redoes, with one step for a gesture', () => {
    const history = new History('start');
    for (const [value, gesture] of [['a'], ['b1', 'drag'], ['b2', 'drag'], ['c']])
      history.commit(value, gesture);
    const walk = (step) => [0, 1, 2, 3].map(() => (history[step](), history.present));
    expect(walk('undo')).toEqual(['b2', 'a', 'start', 'start']);
    expect([history.canUndo, history.canRedo]).toEqual([false, true]);
    expect(walk('redo')).toEqual(['a', 'b2', 'c', 'c']);
  });

  it('drops what could be redone at a new edit, but not at one that is cancelled', () => {
    const history = new History('start');
    history.commit('a');
    history.undo();
    history.commit('b', 'drag');
    expect(history.canRedo).toBe(false);
    history.cancel('drag');
    expect([history.present, history.canUndo]).toEqual(['start', false]);
    history.redo();
    history.cancel('a drag that never moved');
    expect(history.present).toBe('a');
  });
});

describe('an animation file', () => {
  const imported = { name: '</script> "cone".obj', mesh: cone(5) };
  const own = { ...flying, from: { ...flying.from, shape: imported } };
  const animation = { morphs: [own, copyOf(own), furniture().morphs[0]], camera: '1 2 3 0 0 0 30' };
  const text = writeAnimation(animation);
  const changed = (change) => {
    const json = JSON.parse(text);
    change(json);
    return JSON.stringify(json);
  };

  it('reads back the same, with each imported mesh held once', () => {
    const again = read(text);
    expect(writeAnimation(again)).toBe(text);
    expect(
      withoutIds(again)
        .slice(0, 2)
        .map(({ keys, placement }) => [keys, placement]),
    ).toEqual(animation.morphs.slice(0, 2).map(({ keys, placement }) => [keys, placement]));
    expect(again.morphs[0].from.shape.mesh.triangles).toEqual(imported.mesh.triangles);
    expect(again.morphs[0].from.shape).toBe(again.morphs[1].from.shape);
    expect(Object.keys(JSON.parse(text)).slice(0, 2)).toEqual(['format', 'version']);
  });

  it.each([0.1, 7200])('holds the same moments when it is made to last %d s', (seconds) => {
    const original = furniture();
    const again = read(writeAnimation(withDuration(original, seconds)));
    expect(lengthOf(again)).toBeCloseTo(seconds, 9);
    const shares = (of, t) => momentsAt(of, t * lengthOf(of)).map((moment) => moment.t);
    for (const t of [0.1, 0.5, 0.6, 0.9])
      shares(again, t).forEach((share, at) => expect(share).toBeCloseTo(shares(original, t)[at], 9));
  });

  it('of version 1 still reads', () => {
    const { morphs, camera } = readAnimation(morphFixture('animation-v1.json'));
    expect(camera).toBe('0 3 10 0 1 0 30');
    expect(morphs).toMatchObject([
      {
        from: { shape: { name: 'wedge.off' }, size: 1.5 },
        to: { shape: 'table', color: '#3380eb' },
        start: 0.5,
        duration: 2,
      },
    ]);
    expect(morphs[0].keys.map(({ O }) => O)).toEqual([
      [-2, 0.75, 0],
      [0, 2, 0],
      [2, 0.3, 0],
    ]);
  });

  it.each([
    [(json) => (json.version = 2), /version 2/],
    [(json) => (json.format = 'cgfigs-poses'), /should be "cgfigs-animation"/],
    [(json) => (json.morphs[1].keys[2].U = [3, 0, 0]), /morph 2, key 3: it is scaled/],
    [(json) => (json.morphs[0].keys = []), /morphs\[0\]\.keys/],
    [(json) => (json.morphs[0].duration = 0), /morphs\[0\]\.duration/],
    [(json) => (json.morphs[2].to.shape = 'sofa'), /morphs\[2\]\.to\.shape.*one of: sphere/],
    [(json) => (json.morphs[0].from.shape.mesh = 1), /uses meshes\[1\]/],
    [(json) => (json.meshes[0].triangles[0] = 7), /uses vertex 7, but has only 7/],
    [(json) => json.meshes[0].positions.pop(), /meshes\[0\]\.positions/],
  ])('is refused with the cause, case %#', (change, message) =>
    expect(() => read(changed(change))).toThrow(message),
  );

  it('survives damage', () =>
    fuzz(
      new TextEncoder().encode(text),
      (bytes) => readAnimation({ name: 'film.json', bytes }),
      (damaged) =>
        expect(momentsAt(damaged, 1).every(({ to }) => matrixOf(to).every(Number.isFinite))).toBe(true),
    ));
});

describe('retiming a morph that others go on from', () => {
  const first = firstMorph();
  const second = morphAfter(first);
  const third = { ...morphAfter(second), start: 7 };
  const retimed = (timing) => replaceMorph({ morphs: [first, second, third] }, { ...first, ...timing });

  it.each([
    [{ duration: 2 }, [0, 2, 7]],
    [{ duration: 3.5 }, [0, 3.5, 7]],
    [{ duration: 5 }, [0, 5, 8]],
    [{ start: 10 }, [10, 13, 16]],
  ])('to %o leaves one object at every moment', (timing, starts) => {
    const animation = retimed(timing);
    expect(animation.morphs.map(({ start }) => start)).toEqual(starts);
    for (let seconds = 0; seconds < 20; seconds += 0.25)
      expect(momentsAt(animation, seconds)).toHaveLength(1);
  });
});
