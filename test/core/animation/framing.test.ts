import { expect, it } from 'vitest';
import { momentOf } from '../../../src/core/animation/animation.js';
import { firstMorph } from '../../../src/core/animation/edits/morphs.js';
import { spheresOf } from '../../../src/core/animation/view/bounds.js';
import { frameMotion, keepInView } from '../../../src/core/animation/view/framing.js';
import { boxCorners } from '../../../src/core/geometry/bounds.js';
import { projectPoint } from '../../../src/core/geometry/camera.js';
import { frameBox } from '../../../src/core/geometry/camera/framing.js';
import { distance, lerp, scale } from '../../../src/core/geometry/vector.js';
import { toWorldPoint } from '../../../src/core/motion/pose.js';
import { seededRandom } from '../../../src/core/random.js';
import { randomPose } from '../../support/poses.js';

const BOX = { min: [-1, 0, -1], max: [1, 1, 1] };
const CORNERS = boxCorners({ min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5] });

it.each([1, 2, 3, 4, 5])(
  'frames every corner of a flying cube at every moment, and closely (seed %i)',
  (seed) => {
    const random = seededRandom(seed);
    const plain = firstMorph();
    const keys = [0, 1, 2, 3].map(() => randomPose(random));
    const morph = { ...plain, to: { ...plain.to, size: 2 }, keys, placement: randomPose(random) };
    const size = { width: 200 + 600 * random(), height: 400 };
    const camera = frameMotion(
      BOX,
      size,
      { azimuth: 360 * random() },
      spheresOf({ morphs: [morph] }, () => Math.sqrt(0.75)),
    );
    let reach = 0;
    for (let t = 0; t <= 1; t += 1 / 512) {
      const { from, to } = momentOf(morph, t);
      for (const corner of CORNERS) {
        const point = lerp(toWorldPoint(from, corner), toWorldPoint(to, scale(corner, 2)), t);
        const [x, y] = projectPoint({ ...camera, ...size }, point);
        reach = Math.max(reach, Math.abs((2 * x) / size.width - 1), Math.abs((2 * y) / size.height - 1));
      }
    }
    expect(reach).toBeLessThan(1);
    expect(reach).toBeGreaterThan(0.6);
  },
);

it('leaves a view alone while it shows the motion', () => {
  const size = { width: 400, height: 300 };
  expect(frameMotion(BOX, size, {}, [{ center: [1.1, 0.5, 0], radius: 0.1 }])).toEqual(
    frameBox(BOX, size, {}),
  );
});

it('backs away until a sphere, with a twentieth to spare, touches the sides', () => {
  const camera = { eye: [0, 0, 1], target: [0, 0, 0], up: [0, 1, 0], fov: 60 };
  const { eye } = keepInView(camera, { width: 400, height: 300 }, [{ center: [0, 0, 0], radius: 1 }]);
  expect(distance(eye, [0, 0, 1.05 / Math.sin(Math.PI / 6)])).toBeLessThan(1e-12);
});
