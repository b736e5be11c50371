import { expect, it } from 'vitest';
import { sourceAt } from '../../src/cli/files.js';
import { RoomSurface } from '../../src/core/radiosity/display/room-surface.js';
import { readRoom } from '../../src/core/radiosity/files/read-room.js';
import { SceneVariants } from '../../src/core/radiosity/prepare.js';
import { surveyScene } from '../../src/core/radiosity/survey/survey.js';
import { finish } from '../../src/core/work.js';
import { conformancePath } from '../support/paths.js';
import { errorsSeenFrom } from '../support/radiosity/room-tracer.js';
import { lit } from '../support/radiosity/running.js';

it.for([
  ['hotel-room.glb', { sun: '200 35 5', sky: '0.95 0.97 1' }],
  ['sunlit-room.glb', { sun: '20 30 5', sky: '0.95 0.97 1' }],
])('lights %s as a path tracer does, under %j', async ([name, lights], { annotate }) => {
  const file = await readRoom(await sourceAt(conformancePath('rooms', name)));
  const survey = finish(surveyScene(file.scene, 'y'));
  // A lamp where the visitor stands brings in the fourth kind of light.
  const [x, y, z] = survey.walk.eye;
  const lamps = `${x} ${y} ${z} ${`${0.05 * survey.inside.height ** 2} `.repeat(3)}`;
  const room = new SceneVariants(file, survey).prepare({ ...lights, lamps });
  const { mesh, lighting } = lit({ ...room.scene, materials: room.materials, lights: room.lights });
  const errors = errorsSeenFrom(survey.walk.eye, room, new RoomSurface(mesh), lighting, {
    points: 200,
    paths: 3000,
  });
  await annotate(`Median error ${errors[100]}, 90th percentile ${errors[180]}`);
  expect(errors[100]).toBeLessThan(0.025);
  expect(errors[180]).toBeLessThan(0.1);
});
