import { expect } from 'chai';
import { encode } from 'fast-png';
import { readInWorker } from '../../src/elements/figure/input-files/reader.js';
import { openLocation } from '../../src/elements/figure/input-files/opened-source.js';
import { rejection } from '../support/figures.js';
import { esriHeader, HILL, mapTable, pack, rolling, tiff } from '../support/grid-samples.js';

async function read(location) {
  const context = { signal: new AbortController().signal, progress() {} };
  return (await readInWorker(() => import('#workers/grid'), openLocation(location, [], context), context))
    .result;
}

const dropped = (files) => ({
  files: Object.entries(files).map(([name, content]) => new File([content], name)),
});

describe('reading grids in workers', () => {
  it('keeps all 16 bits of a PNG', async () => {
    const data = Uint16Array.from(HILL.flat());
    const { grid } = await read(
      dropped({ 'a.png': encode({ width: 5, height: 4, channels: 1, depth: 16, data }) }),
    );
    expect([...grid.heights]).to.deep.equal(HILL.flat());
  });

  it('reads a .flt that is dropped with its .hdr, and misses the .hdr otherwise', async () => {
    const flt = { 'a.flt': pack(HILL.flat(), 'Float32') };
    const { grid } = await read(dropped({ 'a.hdr': esriHeader(HILL), ...flt }));
    expect([...grid.heights]).to.deep.equal(HILL.flat());
    expect((await rejection(read(dropped(flt)))).message).to.contain('a.hdr, which is missing');
  });

  const heights = mapTable(rolling(70, 50), (height, x, y) => (x < 33 && y < 20 ? NaN : height)).flat();
  for (const name of [
    'lzw-one-strip',
    'deflate-predictor3-tiled',
    'packbits-sparse-bigtiff',
    'lerc-zstd-nan',
  ]) {
    it(`reads ${name}.tif`, async () => {
      const { grid, format } = await read({ url: `/test/fixtures/elevation/${name}.tif` });
      expect(format).to.equal('geotiff');
      expect([...grid.heights]).to.deep.equal(heights);
    });
  }

  it('passes on what is wrong with a GeoTIFF', async () => {
    const error = await rejection(read(dropped({ 'a.tif': tiff(HILL).slice(0, -1) })));
    expect(error.code).to.equal('format');
    expect(error.message).to.match(/^a\.tif: the file is truncated/);
  });
});
