// Bundles each src/core/decoders/NAME.decoder.ts, with its library and its WebAssembly, twice: as a module for
// Node, and as a script in a string that a page hands to its workers.
import { build } from 'esbuild';
import { namesIn, stringModule, unlessFresh, writeGenerated } from './generated.mjs';
import { root } from './shell.mjs';

const FOLDER = 'src/core/decoders';
export const decoders = namesIn(FOLDER, '.decoder.ts');

const bundle = (name, options) =>
  build({
    absWorkingDir: root,
    entryPoints: [`${FOLDER}/${name}.decoder.ts`],
    bundle: true,
    minify: true,
    target: 'es2022',
    loader: { '.wasm': 'binary' },
    // Emscripten's loaders look for Node and for their own address, to fetch the bytes that we hand them.
    define: {
      process: 'undefined',
      'globalThis.process': 'undefined',
      window: 'globalThis',
      'import.meta.url': '"file:///"',
    },
    external: ['fs', 'path', 'node:*'],
    legalComments: 'none',
    metafile: true,
    write: false,
    logLevel: 'warning',
    ...options,
  });

async function buildDecoder(name) {
  const module = await bundle(name, { format: 'esm' });
  const script = await bundle(name, { format: 'iife', globalName: 'decoder' });
  writeGenerated(`decoders/${name}.js`, module.outputFiles[0].text);
  writeGenerated(`decoders/${name}.script.js`, stringModule(script.outputFiles[0].text));
  writeGenerated(`decoders/${name}.inputs.json`, JSON.stringify(Object.keys(script.metafile.inputs)));
}

const importers = (ending) =>
  `({ ${decoders.map((name) => `'${name}': () => import('./${name}${ending}')`)} })`;

export async function buildDecoders() {
  for (const name of decoders) {
    const inputs = [
      `${FOLDER}/${name}.decoder.ts`,
      `${FOLDER}/epsg-datums.ts`,
      'scripts/decoders.mjs',
      'package-lock.json',
    ];
    await unlessFresh(`decoders/${name}`, inputs, () => buildDecoder(name));
  }
  writeGenerated(
    'decoders/import.js',
    `export const importDecoder = (name) => ${importers('.js')}[name]();\n`,
  );
  writeGenerated(
    'decoders/script.js',
    `export const decoderScript = async (name) => (await ${importers('.script.js')}[name]()).default;\n`,
  );
}

/** The text of dist/cgfigs-decoders.js. */
export async function classicDecoders() {
  const scripts = {};
  for (const name of decoders) scripts[name] = (await import(`#decoders/${name}.script`)).default;
  // The comparison runs on the page, and brings its worker along.
  const entryPoints = ['src/elements/comparison/comparison.ts'];
  const comparison = await bundle('comparison', { entryPoints, format: 'iife', globalName: 'decoder' });
  scripts.comparison = comparison.outputFiles[0].text;
  return `globalThis.cgfigsDecoders=${JSON.stringify(scripts)};\n`;
}
