import { expect, it } from 'vitest';
import { groupRasters } from '../../../src/core/heightfield/map/group-rasters.js';

const ROLES = { asc: 'terrain', png: 'drape', gpx: 'overlay' };
const filesOf = (names) => (names ? names.split(' ').map((name) => ({ name })) : []);

// Files are written as [those of the terrain, those of the drape].
it.each([
  ['go with their own rasters', ['', ''], 'b.pgw a.asc b.png a.prj', ['a.asc a.prj', 'b.png b.pgw']],
  ['open an earlier terrain again', ['a.asc', 'b.png'], 'a.prj', ['a.asc a.prj', '']],
  ['open an earlier drape again', ['a.asc', 'b.png b.prj'], 'b.pgw', ['', 'b.png b.prj b.pgw']],
  ['replace those of the same name', ['a.asc a.prj', ''], 'a.prj', ['a.asc a.prj', '']],
  ['of a new drape leave a terrain of its name alone', ['a.asc', ''], 'a.png a.pgw', ['', 'a.png a.pgw']],
  ['of a new terrain leave a drape of its name alone', ['', 'a.png'], 'a.asc a.prj', ['a.asc a.prj', '']],
  ['that come alone and fit nothing go to the reader of grids', ['a.asc', ''], 'c.prj', ['c.prj', '']],
  ['that come with a track and fit nothing are dropped', ['a.asc', ''], 'c.prj c.gpx', ['', '']],
])('sidecars %s', (_, earlier, opened, expected) => {
  const files = filesOf(opened);
  const roles = files.map(({ name }) => ROLES[name.split('.')[1]]);
  const [terrain, drape] = earlier.map(filesOf);
  const grouped = groupRasters(files, roles, { terrain, drape });
  expect([grouped.terrain, grouped.drape]).toEqual(expected.map(filesOf));
});
