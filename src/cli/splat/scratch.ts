import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import type { Extent, ScratchFile, ScratchFiles } from '../../core/splat/out-of-core/scratch.js';
import { onFile } from '../files.js';
import { withTemporary } from '../temporary.js';

class DiskScratch implements ScratchFile {
  readonly #handle: FileHandle;
  readonly #folder: string;
  #size = 0;

  constructor(handle: FileHandle, folder: string) {
    this.#handle = handle;
    this.#folder = folder;
  }

  append(bytes: Uint8Array): Promise<Extent> {
    const extent = { position: this.#size, length: bytes.length };
    this.#size += bytes.length;
    return onFile('write', `a temporary file in ${this.#folder}`, async () => {
      for (let done = 0; done < bytes.length;)
        done += (await this.#handle.write(bytes, done, bytes.length - done, extent.position + done))
          .bytesWritten;
      return extent;
    });
  }

  async read(...extents: Extent[]): Promise<Uint8Array<ArrayBuffer>> {
    const bytes = new Uint8Array(extents.reduce((sum, { length }) => sum + length, 0));
    let at = 0;
    await Promise.all(
      extents.map(({ position, length }) =>
        this.#handle.read(bytes, (at += length) - length, length, position),
      ),
    );
    return bytes;
  }

  clear(): Promise<void> {
    this.#size = 0;
    return this.#handle.truncate(0);
  }
}

/** Two scratch files in a hidden folder under `folder`, which is gone afterwards. */
export function withScratch<Result>(
  folder: string,
  use: (files: ScratchFiles) => Promise<Result>,
): Promise<Result> {
  const path = join(folder, `.cgfigs-${randomUUID()}.scratch`);
  return withTemporary(path, async () => {
    const handles = await onFile('write', `a temporary file in ${folder}`, async () => {
      mkdirSync(path, 0o700);
      return Promise.all(['sorted', 'encoded'].map((name) => open(join(path, name), 'w+')));
    });
    const [sorted, encoded] = handles.map((handle) => new DiskScratch(handle, folder));
    return use({ sorted, encoded }).finally(() => Promise.all(handles.map((handle) => handle.close())));
  });
}
