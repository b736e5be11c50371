// <qsplat-viewer> in Chromium: a large .qs over a slow line, and a phone scan. CGFIGS_POINTS=1e8 is the full size.
import jpeg from 'jpeg-js';
import { execFile } from 'node:child_process';
import { open, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { writeModelGlb } from '../src/core/formats/mesh/write/model-glb.js';
import { makeMaterial } from '../src/core/geometry/color/material.js';
import { patchwork } from '../test/support/colored-models.js';
import { serveRanges } from '../test/support/range-server.js';
import { siteAt } from '../test/support/survey-site.js';
import { record } from './harness.js';
import { buildCommand, buildWorkers, importScript, runSplat, withSite } from './splat-command.js';

const FULL_SIZE = 1e8;
const points = Number(process.env.CGFIGS_POINTS ?? 1e7);
const label = (count: number): string => `${count / 1e6} M points`;

/** Like a phone's scan of a room: 30,000 triangles and one JPEG of 4,096² pixels. */
function phoneScan(): Uint8Array {
  const side = 4096;
  const data = new Uint8Array(4 * side * side).map(
    (_, at) => 128 + 100 * Math.sin((at % 4) + ((at >> 2) % side) / 9) * Math.sin((at >> 14) / 13),
  );
  const image = { width: side, height: side, data };
  const encoded = { mimeType: 'image/jpeg', bytes: jpeg.encode(image, 60).data } as const;
  const place = (s: number, t: number): number[] => [
    Math.sin(6.28 * s) * Math.sin(3.14 * t),
    Math.cos(3.14 * t),
    Math.cos(6.28 * s) * Math.sin(3.14 * t),
  ];
  const patch = { cells: [150, 100], place, uv: (s: number, t: number) => [s, t], material: 0 };
  return writeModelGlb(
    patchwork([patch], [makeMaterial({ texture: { image, encoded, wrap: ['clamp', 'clamp'] } })]),
  );
}

/** In the page: notes the longest task, less the time that it spent waiting for WebGL, which here is software. */
function watchTasks(): void {
  const waits: [start: number, length: number][] = [];
  const gl = WebGLRenderingContext.prototype;
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(gl))) {
    if (typeof value !== 'function' || name === 'constructor') continue;
    gl[name] = function (...args) {
      const start = performance.now();
      const result = value.apply(this, args);
      if (performance.now() - start > 0.5) waits.push([start, performance.now() - start]);
      return result;
    };
  }
  globalThis.longestTask = 0;
  new PerformanceObserver((list) => {
    for (const { startTime, duration } of list.getEntries()) {
      const within = waits.filter(([start]) => start >= startTime && start < startTime + duration);
      globalThis.longestTask = Math.max(
        globalThis.longestTask,
        within.reduce((left, [, length]) => left - length, duration),
      );
    }
  }).observe({ type: 'longtask' });
}

/** In the page: loads a file, and notes the time and the traffic at its first picture. */
async function load(url: string) {
  const viewer = document.querySelector('qsplat-viewer')!;
  const [start, before] = [performance.now(), viewer.stats.splats];
  const settled = viewer.load(url);
  while (viewer.stats.splats === before) await new Promise(requestAnimationFrame);
  const first = { ms: performance.now() - start, bytes: viewer.stats.fetchedBytes };
  await settled;
  return { first, settledMs: performance.now() - start, stats: viewer.stats };
}

async function withViewer(files: string, use: (page) => Promise<void>): Promise<void> {
  const html = '<qsplat-viewer preset="eight-points" controls="none"></qsplat-viewer>';
  const { page, settle, close } = await (
    await importScript('preview.mjs')
  ).preview({ html, elements: ['qsplat-viewer'], files, gpuCompositing: true });
  await settle()
    .then(() => use(page))
    .finally(close);
}

/** Samples the resident size of the tab's process until the function that it returns is called for the largest. */
async function watchMemory(page): Promise<() => number> {
  const session = await page.browser().target().createCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  const ids = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id);
  let kilobytes = 0;
  const note = (_, sizes: string) =>
    (kilobytes = Math.max(kilobytes, ...sizes.trim().split(/\s+/).map(Number)));
  const timer = setInterval(() => execFile('ps', ['-o', 'rss=', '-p', ids.join()], note), 200).unref();
  return () => {
    clearInterval(timer);
    if (!(kilobytes > 0)) throw new Error("ps did not give the tab's memory.");
    return 1024 * kilobytes;
  };
}

async function fly(page, origin: string, bytes: number): Promise<void> {
  await page.evaluate(watchTasks);
  const peakBytes = await watchMemory(page);
  const { first, stats } = await page.evaluate(load, `${origin}/site.qs`);
  record({ name: 'Fetched before its first picture', unit: 'KB', ours: first.bytes / 1e3, atMost: 300 });
  const atMost = points >= FULL_SIZE ? 2 : undefined;
  record({
    name: 'Fetched for its opening view',
    unit: '% of the file',
    ours: (100 * stats.fetchedBytes) / bytes,
    atMost,
  });
  const ground = siteAt(630, 410)[0];
  for (let height = 300; height > 0.5; height /= 4) {
    const camera = `630 ${410 - height} ${ground + height} 630 410 ${ground}`;
    await page.$eval(
      'qsplat-viewer',
      (viewer, camera) => Object.assign(viewer, { up: 'z', camera }).whenSettled(),
      camera,
    );
  }
  record({
    name: "The tab's memory on a flight down to single points",
    unit: 'MB',
    ours: peakBytes() / 1e6,
    atMost: 600,
  });
  record({
    name: 'The longest task meanwhile, if any is over 50 ms',
    unit: 'ms',
    ours: await page.evaluate(() => globalThis.longestTask),
    atMost: 50,
  });
}

buildWorkers();
const command = await buildCommand();
const tenth = await withSite(points / 10, async (cloud, output) => runSplat(command, cloud, '-o', output));
await withSite(points, async (cloud, output) => {
  const { totalMs, peakBytes, bytes } = runSplat(command, cloud, '-o', output);
  record({
    name: `Build a .qs of ${label(points)}`,
    unit: 'ms',
    ours: totalMs,
    peer: { name: label(points / 10), value: tenth.totalMs },
    atMost: 13,
  });
  record({ name: 'Peak memory for that', unit: 'MB', ours: peakBytes / 1e6, atMost: 2000 });

  const file = await open(output);
  const read = async (start: number, end: number): Promise<Buffer> =>
    (await file.read(Buffer.alloc(end - start), 0, end - start, start)).buffer;
  const server = await serveRanges({ size: bytes, read }, { bytesPerSecond: 2.5e6 });
  await withViewer(dirname(output), (page) => fly(page, server.origin, bytes)).finally(
    () => (server.close(), file.close()),
  );

  await writeFile(join(dirname(output), 'scan.glb'), phoneScan());
  await withViewer(dirname(output), async (page) => {
    const { first, settledMs } = await page.evaluate(load, 'scan.glb');
    record({ name: 'A textured phone scan, to its first picture', unit: 'ms', ours: first.ms, atMost: 2000 });
    record({ name: 'The same, until all its detail is drawn in software', unit: 'ms', ours: settledMs });
  });
});
