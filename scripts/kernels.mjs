// Compiles each src/core/kernels/NAME.as.ts into build/kernels/NAME.js, whose default export is its bytes.
import { namesIn, unlessFresh, writeGenerated } from './generated.mjs';
import { root } from './shell.mjs';

const FOLDER = 'src/core/kernels';
// A kernel works on memory that its caller lays out and owns, so it has no allocator and no bounds checks.
const FLAGS =
  '-O3 --converge --noAssert --enable simd --runtime stub --importMemory --initialMemory 1 --use abort='.split(
    ' ',
  );

async function compile(name) {
  const { main } = await import('assemblyscript/asc');
  let wasm;
  const { error, stderr } = await main(
    [`${FOLDER}/${name}.as.ts`, '--baseDir', root, '-o', 'wasm', ...FLAGS],
    {
      writeFile: (_, contents) => void (wasm = contents),
    },
  );
  if (error) throw new Error(`${name}.as.ts does not compile.\n${stderr}`);
  writeGenerated(`kernels/${name}.js`, `export default /* @__PURE__ */ new Uint8Array([${wasm}]);\n`);
}

export async function buildKernels() {
  const layouts = namesIn(FOLDER, '-layout.ts').map((name) => `${FOLDER}/${name}-layout.ts`);
  const partsIn = (folder) =>
    namesIn(`${FOLDER}/${folder}`, '.as.ts').map((part) => `${FOLDER}/${folder}/${part}.as.ts`);
  for (const name of namesIn(FOLDER, '.as.ts')) {
    // A large kernel has its parts in a folder of its name.
    const inputs = [`${FOLDER}/${name}.as.ts`, ...partsIn(name), ...partsIn('shared'), ...layouts];
    await unlessFresh(`kernels/${name}`, [...inputs, 'scripts/kernels.mjs'], () => compile(name));
  }
}
