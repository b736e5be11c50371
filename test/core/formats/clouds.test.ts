import { zipSync } from 'fflate';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { listChunks } from '../../../src/core/formats/cloud/las/laz.js';
import { readLasHeader } from '../../../src/core/formats/cloud/las/las-header.js';
import { openPointStream } from '../../../src/core/formats/cloud/open-stream.js';
import { BATCH_POINTS, collectPoints, rangesOf } from '../../../src/core/formats/cloud/point-stream.js';
import { seededRandom } from '../../../src/core/random.js';
import { CLOUD, lasOf, pcdOf, POINTS, repeatLaz } from '../../support/cloud-samples.js';
import { failureOf, fileOf, plyHeader, read, XYZ } from '../../support/mesh-samples.js';
import { fixturePath } from '../../support/paths.js';

const meshOf = async (name, content) => (await read(name, content)).mesh;
const { positions, colors, intensities } = CLOUD;
const lazPath = fixturePath('models', 'cloud.laz');
const floats = (names) => names.split(' ').map((name) => `property float ${name}`);
const changed = (bytes, change) => ((bytes = Buffer.from(bytes)), change(bytes), bytes);

describe('LAS', () => {
  it.each([
    [0, 0],
    [1, 1],
    [2, 2],
    [2, 3],
    [3, 4],
    [3, 5],
    [4, 6],
    [4, 7],
    [4, 8],
    [4, 9],
    [4, 10],
  ])('reads version 1.%i with point format %i, with and without extra bytes', async (minor, format) => {
    for (const extraBytes of [0, 5]) {
      const mesh = await meshOf('download', lasOf({ minor, format, extraBytes }));
      expect(mesh).toMatchObject({ positions, intensities, classes: CLOUD.classes, up: 'z' });
      expect(mesh.colors).toEqual([2, 3, 5, 7, 8, 10].includes(format) ? colors : undefined);
    }
  });

  it('takes colours of 8 or 16 bits, and zeros for none', async () => {
    for (const colorScale of [1, 256, 257])
      expect((await meshOf('a.las', lasOf({ colorScale }))).colors).toEqual(colors);
    expect((await meshOf('a.las', lasOf({ colorScale: 0 }))).colors).toBeUndefined();
  });

  it.each([
    ['after', [0xff00, 0x00c8], [255, 0]],
    ['before', [0x00c8, 0xff00], [0, 255]],
  ])('does not take a dark stretch %s other 16-bit colours for bytes', async (_, reds, expected) => {
    const pointOf = (k) => [k, 0, 0, 0, 0, reds[+(k === BATCH_POINTS)], 0, 0];
    const points = Array.from({ length: BATCH_POINTS + 1 }, (_, k) => pointOf(k));
    const mesh = await meshOf('a.las', lasOf({ points, colorScale: 1 }));
    expect([mesh.colors[0], mesh.colors[3 * BATCH_POINTS]]).toEqual(expected);
  });

  it('turns degrees into metres', async () => {
    const points = [
      [10, 45, 0],
      [10.002, 45.002, 20],
    ].map((point) => [...point, 0, 0]);
    const { mesh, warnings } = await read('a.las', lasOf({ format: 0, scale: 1e-7, points }));
    // At 45°, a degree is 78,847 m of longitude and 111,132 m of latitude.
    expect([...mesh.positions.subarray(3)]).toEqual([78.85, 111.13, 20].map((x) => expect.closeTo(x, 1)));
    expect(warnings[0]).toMatch(/longitude 10.001000, latitude 45.001000/);
  });

  const laz = readFileSync(lazPath);
  const laszipAt = laz.indexOf('laszip encoded') + 52;
  it.each([
    [/^format: .*truncated.* 3 of the 4 points/, lasOf().subarray(0, -1)],
    [/^format: .*ends inside its header/, lasOf().subarray(0, 100)],
    [/^format: .*header is damaged/, changed(lasOf(), (las) => las.writeUInt16LE(12, 105))],
    [/^unsupported: .*point format 11/, changed(lasOf(), (las) => (las[104] = 11))],
    [/^format: .*truncated.*table of chunks/, laz.subarray(0, 50_000)],
    [/^unsupported: .*too old/, changed(laz, (bytes) => bytes.writeUInt16LE(1, laszipAt))],
    [/^unsupported: .*too new/, changed(laz, (bytes) => bytes.writeUInt16LE(4, laszipAt + 38))],
    [
      /^unsupported: .*waveforms/,
      changed(laz, (bytes) => ((bytes[104] = 128 + 4), bytes.writeUInt16LE(57, 105))),
    ],
    [
      /^limit: .*20 million/,
      changed(repeatLaz(lazPath, 3), (bytes) => {
        bytes.writeUInt32LE(21e6, bytes[25] === 4 ? 247 : 107);
        bytes.writeUInt32LE(7e6, laszipAt + 12);
      }),
    ],
  ])('fails with %s', async (pattern, bytes) => {
    expect(await failureOf(read('a.laz', bytes))).toMatch(pattern);
  });

  it.each([2, 7])('reads each chunk once, in order, when five are read in %i shares', async (count) => {
    const file = rangesOf(fileOf('a.laz', repeatLaz(lazPath, 5)));
    const starts = [];
    const stream = await openPointStream({
      ...file,
      read: (start, end) => (starts.push(start), file.read(start, end)),
    });
    starts.length = 0;
    let points = 0;
    for (let index = 0; index < count; index++)
      for await (const batch of stream.batchesIn({ index, count })) points += batch.classes.length;
    const chunks = await listChunks(file, await readLasHeader(file));
    expect([starts, points]).toEqual([chunks.map(({ start }) => start), 40_000]);
  });

  it('finds each of many chunks', async () => {
    const file = rangesOf(fileOf('a.laz', repeatLaz(lazPath, 100)));
    const chunks = await listChunks(file, await readLasHeader(file));
    const start = laz.readUInt32LE(96) + 8;
    const size = Number(laz.readBigInt64LE(start - 8)) - start;
    expect(chunks).toEqual(
      Array.from({ length: 100 }, (_, k) => ({
        start: start + k * size,
        end: start + (k + 1) * size,
        pointCount: 8000,
      })),
    );
  });
});

describe('a stream of points', () => {
  const random = seededRandom(3);
  const points = Array.from({ length: 120_001 }, (_, k) => [
    k / 4,
    (k % 999) / 4,
    k % 7,
    k % 60_000,
    k % 9,
    ...[0, 1, 2].map(() => Math.floor(256 * random())),
  ]);
  const properties = [`element vertex ${points.length}`, ...XYZ, ...floats('intensity class red green blue')];
  const text = (lineEnd) =>
    (plyHeader('ascii', ...properties) + points.map((point) => point.join(' ')).join('\n')).replaceAll(
      '\n',
      lineEnd,
    );

  it.each([
    ['a.las', () => lasOf({ points })],
    ['a.laz', () => repeatLaz(lazPath, 9)],
    [
      'binary.ply',
      () =>
        Buffer.concat([
          Buffer.from(plyHeader('binary_little_endian', ...properties)),
          Buffer.from(Float32Array.from(points.flat()).buffer),
        ]),
    ],
    ['text.ply', () => text('\r\n')],
  ])('gives all of %s, from slices that are small', async (name, make) => {
    const file = fileOf(name, make());
    const sizes = [];
    const ranges = {
      ...rangesOf(file),
      read: async (start, end) => (sizes.push(end - start), file.bytes.slice(start, end)),
    };
    const streamed = await collectPoints(await openPointStream(ranges));
    const once = name === 'a.laz' && (await meshOf(name, readFileSync(lazPath)));
    const expected = (key, from, to) =>
      once
        ? Array(9)
            .fill([...once[key]])
            .flat()
        : points.flatMap((point) => point.slice(from, to));
    for (const [key, from, to] of [
      ['positions', 0, 3],
      ['intensities', 3, 4],
      ['classes', 4, 5],
      ['colors', 5, 8],
    ])
      expect(streamed[key].join() === expected(key, from, to).join(), key).toBe(true);
    expect(Math.max(...sizes)).toBeLessThan(0.6 * file.bytes.length);
  });

  it('names the line of a fault far into a text PLY', async () => {
    const stream = await openPointStream(rangesOf(fileOf('a.ply', text('\r\n').replace('\n30000 ', '\nx '))));
    expect(await failureOf(collectPoints(stream))).toMatch(/a.ply, line 120013: expected a number/);
  });

  it('is not offered for other formats', async () => {
    expect(await openPointStream(rangesOf(fileOf('a.pcd', pcdOf('binary'))))).toBeUndefined();
  });
});

describe('PCD', () => {
  it.each(['ascii', 'binary', 'binary_compressed'])(
    'reads %s, without its NaN, and notices a cut',
    async (encoding) => {
      const pcd = pcdOf(encoding, [[NaN, NaN, NaN, 0, 0, 0, 0, 0], ...POINTS]);
      const { mesh, warnings } = await read('download', pcd);
      expect(mesh).toMatchObject(CLOUD);
      expect(warnings).toEqual(['Points whose position is NaN or missing were left out: 1.']);
      expect(await failureOf(read('a.pcd', pcd.subarray(0, -12)))).toMatch(/^format: .*truncated/);
    },
  );

  it('reads a colour that was printed as a float', async () => {
    const [asFloat] = new Float32Array(Uint32Array.of(0x4080c0).buffer);
    const pcd = `VERSION .7\nFIELDS x y z rgb\nSIZE 4 4 4 4\nTYPE F F F F\nPOINTS 1\nDATA ascii\n1 2 3 ${asFloat.toPrecision(8)}\n`;
    expect([...(await meshOf('a.pcd', pcd)).colors]).toEqual([0x40, 0x80, 0xc0]);
  });

  it('counts the points of an organised cloud that has no POINTS line', async () => {
    const pcd = `VERSION .5\nFIELDS x y z\nWIDTH 2\nHEIGHT 2\nDATA ascii\n0 0 1\n1 0 2\n0 1 3\n1 1 4\n`;
    expect([...(await meshOf('a.pcd', pcd)).positions]).toEqual([0, 0, 1, 1, 0, 2, 0, 1, 3, 1, 1, 4]);
  });

  it('refuses too many points by its header', async () => {
    expect(
      await failureOf(read('a.pcd', String(pcdOf('ascii')).replace('POINTS 4', 'POINTS 30000000'))),
    ).toMatch(/^limit/);
  });
});

describe('points as text', () => {
  const rows = (pick, separator = ' ') =>
    POINTS.map((point, index) => `${pick(point, index).join(separator)}\n`).join('');
  const xyz = (point) => point.slice(0, 3);
  const rgb = (point) => point.slice(5);
  const normals = Float32Array.from(POINTS.flatMap(() => [0, 0.6, 0.8]));

  it.each([
    ['plain.xyz', rows(xyz), {}],
    ['intensity.txt', rows((p) => p.slice(0, 4), '\t'), { intensities }],
    ['color.xyz', rows((p) => [...xyz(p), ...rgb(p)]), { colors }],
    ['shares.xyzrgb', rows((p) => [...xyz(p), ...rgb(p).map((byte) => (byte / 255).toFixed(4))]), { colors }],
    ['alpha.xyz', rows((p) => [...xyz(p), ...rgb(p), 255]), { colors }],
    ['color-first.asc', rows((p) => [...xyz(p), ...rgb(p), p[3]]), { colors, intensities }],
    ['normals.xyz', rows((p) => [...xyz(p), 0, 0.6, 0.8]), { normals }],
    ['both.xyz', rows((p) => [...xyz(p), ...rgb(p), 0, 0.6, 0.8]), { colors, normals }],
    [
      'two-scans.pts',
      `1\n${rows((p) => [...p.slice(0, 4), ...rgb(p)]).replace('\n', '\n3\n')}`,
      { colors, intensities },
    ],
    ['numbered.csv', rows((p, k) => [101 + k, ...xyz(p), 'fence post'], ','), {}],
    ['cloudcompare.txt', `//X,Y,Z,Intensity,Classification,R,G,B\n4\n${rows((p) => p, ',')}`, CLOUD],
    ['counted.csv', `N,E,X,Y,Z\n${rows((p, k) => [k + 1, 0.01, ...xyz(p)], ',')}`, {}],
    ['grid.csv', `N,E,H\n${rows((p) => [p[1], p[0], p[2]], ',')}`, {}],
    ['pdal.csv', `"Red","Green","Blue","X","Y","Z"\n${rows((p) => [...rgb(p), ...xyz(p)], ',')}`, { colors }],
    [
      'survey.csv',
      `Site 4\n\nPoint;Northing (m);Easting (m);Elevation (m)\n${rows((p, k) => [`P${k}`, p[1], p[0], p[2]], ';').replaceAll('.', ',')}`,
      {},
    ],
  ])('are read from %s', async (name, text, expected) => {
    const { triangles, up, ...points } = await meshOf(name, text);
    expect(points).toEqual({ positions, ...expected });
    expect([triangles.length, up]).toEqual([0, 'z']);
  });

  it('are turned into metres if their headings are latitude and longitude', async () => {
    const { positions } = await meshOf('a.csv', 'lat,lon,alt\n45,10,1\n45.002,10.002,1\n');
    expect([...positions.subarray(3)]).toEqual([78.85, 111.13, 1].map((x) => expect.closeTo(x, 1)));
  });

  it('are refused by their count of lines, before any is parsed', async () => {
    expect(await failureOf(read('a.xyz', Buffer.alloc(6 * 20_100_000, 'x 2 3\n')))).toMatch(
      /^limit: .*20 million/,
    );
  });

  it('give way to a model in an archive, as notes give way to them', async () => {
    const [notes, points] = [Buffer.from('Scanned in May'), Buffer.from(rows(xyz))];
    expect((await read('a.zip', zipSync({ 'a.xyz': points, 'notes.txt': notes }))).name).toBe('a.xyz');
    expect((await read('a.zip', zipSync({ 'a.xyz': points, 'a.las': lasOf() }))).name).toBe('a.las');
  });

  it.each([
    ['a.pts', `5\n${rows(xyz)}`, /^format: .*truncated.* 4 of the 5 points/],
    ['a.xyz', `${rows(xyz)}1 2`, /^format: a.xyz, line 5: .*truncated/],
    ['a.xyz', `about ${rows(xyz)}`, /^format: a.xyz, line 1: /],
    ['a.xyz', '1 2\n3 4\n', /^format: .*2 columns/],
    ['a.csv', 'x,y,speed,slope\n1,2,3,4\n', /^format: .*Name that one "z"/],
    ['a.csv', `${Array(40).fill(7)}\n`.repeat(40), /^unsupported: .*matrix.*heightfield-trace/],
  ])('%s fails, case %#', async (name, text, pattern) => {
    expect(await failureOf(read(name, text))).toMatch(pattern);
  });
});

describe('a cloud in PLY or OBJ', () => {
  it('loses its NaN points with all that they have', async () => {
    const ply = `${plyHeader('ascii', 'element vertex 3', ...XYZ, 'property float scalar_Intensity')}1 2 3 7\n0 nan 0 8\n4 5 6 9\n`;
    expect(await meshOf('a.ply', ply)).toMatchObject({
      positions: Float64Array.of(1, 2, 3, 4, 5, 6),
      intensities: Float32Array.of(7, 9),
    });
    expect([...(await meshOf('a.obj', 'v 1 2 3\nv nan nan nan\n')).positions]).toEqual([1, 2, 3]);
  });

  it('takes the colour and opacity of Gaussian splats', async () => {
    const header = plyHeader(
      'ascii',
      'element vertex 2',
      ...XYZ,
      ...floats('nx ny nz f_dc_0 f_dc_1 f_dc_2 opacity'),
    );
    const mesh = await meshOf(
      'a.ply',
      `${header}0 0 0 0 0 0 1.2859 -1.2164 9 0\n0 1 0 0 0 0 -9 0.1 0.1 ${Math.log(3)}\n`,
    );
    expect([...mesh.colors, ...mesh.opacities]).toEqual([220, 40, 255, 0, 135, 135, 0.5, 0.75]);
    expect(mesh.normals).toBeUndefined();
  });

  it('unpacks compressed Gaussian splats, each by the box of its own 256', async () => {
    const header = plyHeader(
      'ascii',
      'element chunk 2',
      ...floats('min_x min_y min_z max_x max_y max_z min_r min_g min_b max_r max_g max_b'),
      'element vertex 257',
      ...['position', 'rotation', 'scale', 'color'].map((name) => `property uint packed_${name}`),
    );
    const chunks = '0 0 0 1 1 1 0 0 0 1 1 1\n10 20 30 2057 1043 2077 0 0.2 0 1 0.2 2\n';
    const mesh = await meshOf(
      'a.ply',
      header + chunks + `${2000 * 2 ** 21 + (5 << 11) + 7} 0 0 ${0xc0001033}\n`.repeat(257),
    );
    expect([...mesh.positions.subarray(-3)]).toEqual([2010, 25, 37].map((x) => expect.closeTo(x, 6)));
    expect([...mesh.colors.subarray(-6), mesh.opacities[256]]).toEqual([
      192,
      0,
      16,
      192,
      51,
      32,
      Math.fround(0.2),
    ]);
  });

  it('has z up if it is flat that way or lies on a map, and not otherwise', async () => {
    const random = seededRandom(1);
    const upOf = async (size, offset = [0, 0, 0]) =>
      (
        await meshOf(
          'a.obj',
          Array.from(
            { length: 200 },
            () => `v ${size.map((side, axis) => side * random() + offset[axis]).join(' ')}\n`,
          ).join(''),
        )
      ).up;
    expect([await upOf([80, 50, 10]), await upOf([5, 5, 30], [5e5, 4e6, 90])]).toEqual(['z', 'z']);
    expect([await upOf([80, 10, 50]), await upOf([15, 22, 9]), await upOf([1e5, 1e5, 5e4])]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });
});
