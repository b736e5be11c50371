import commonjs from '@rollup/plugin-commonjs';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import terser from '@rollup/plugin-terser';
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, relative, resolve } from 'node:path';
import esbuild, { minify } from 'rollup-plugin-esbuild';
import { algorithms } from './scripts/algorithms.mjs';
import { tags } from './scripts/elements.mjs';
import { TERSER_OPTIONS } from './scripts/terser-options.mjs';

/** regl's build without its run-time checks. The tests run with them. */
const uncheckedRegl = {
  name: 'unchecked-regl',
  resolveId(id, importer) {
    return id === 'regl' ? this.resolve('regl/dist/regl.min.js', importer) : null;
  },
};

const ALL_WORKERS = resolve('build/workers/all.js');

/** In the classic bundle each worker is the script of all of them, and a call that starts one. */
const combinedWorkers = {
  name: 'combined-workers',
  resolveId: (id) => (id.startsWith('#workers/') ? `\0${id}` : null),
  load: (id) =>
    id.startsWith('\0#workers/')
      ? `import all from ${JSON.stringify(ALL_WORKERS)}; export default all + 'workers.${basename(id)}()';`
      : null,
};

/** For the notices of bundled libraries. */
const listedInputs = {
  name: 'listed-inputs',
  generateBundle() {
    const inputs = [...this.getModuleIds()].map((id) => relative('.', id.replace('\0', '')));
    mkdirSync('build', { recursive: true });
    writeFileSync('build/rollup.inputs.json', JSON.stringify(inputs));
  },
};

/** Lit's Node build also runs in browsers, so one set of modules serves pages and server rendering alike. */
function universalLit() {
  const resolver = nodeResolve({ exportConditions: ['node', 'production'] });
  const resolveId = resolver.resolveId.handler;
  return {
    ...resolver,
    name: 'universal-lit',
    resolveId(id, ...rest) {
      return /^(lit|@lit)/.test(id) ? resolveId.call(this, id, ...rest) : null;
    },
  };
}

const plugins = (...conditions) => [
  uncheckedRegl,
  nodeResolve({
    browser: true,
    exportConditions: ['production', ...conditions],
    extensions: ['.mjs', '.js', '.ts'],
  }),
  commonjs(),
  esbuild({ target: 'es2022', sourceMap: false }),
];

/** As for the workers: Terser after esbuild gives a smaller script than either does alone. */
const minifiers = () => [
  minify({ target: 'es2022', sourceMap: false, legalComments: 'none' }),
  terser(TERSER_OPTIONS),
];

const shared = {
  // Libraries import Node's modules for features that we never use, and those are shaken out.
  external: /^node:/,
  // Importing a file of core does nothing, so a page takes no more of it than it calls.
  treeshake: { moduleSideEffects: (id, isExternal) => !isExternal && !/(src.core|build.kernels)\b/.test(id) },
  onwarn(warning) {
    const isOurs = ![warning.id, ...(warning.ids ?? [])].some((id) => id?.includes('node_modules'));
    if (isOurs || warning.code === 'UNRESOLVED_IMPORT') throw new Error(warning.message);
  },
};

export default [
  {
    ...shared,
    input: {
      index: 'src/elements/index.ts',
      ...Object.fromEntries(tags.map((tag) => [tag, `src/elements/${tag}/index.ts`])),
    },
    plugins: [universalLit(), ...plugins(), ...minifiers(), listedInputs],
    output: { dir: 'dist', format: 'es', chunkFileNames: 'chunks/[name]-[hash].js' },
  },
  {
    // Apart from the elements, whose shared chunks would otherwise grow by all that it exports.
    // It is not minified, so that stack traces in Node can be read.
    ...shared,
    input: {
      core: 'src/core/index.ts',
      ...Object.fromEntries(algorithms.map((name) => [`core/${name}`, `src/core/${name}/index.ts`])),
    },
    plugins: plugins(),
    output: { dir: 'dist', format: 'es', chunkFileNames: 'chunks/core-[name]-[hash].js' },
  },
  {
    ...shared,
    input: 'src/elements/index.ts',
    plugins: [combinedWorkers, ...plugins('cgfigs-classic'), ...minifiers()],
    output: { file: 'dist/cgfigs.js', format: 'iife', name: 'cgfigs', inlineDynamicImports: true },
  },
];
