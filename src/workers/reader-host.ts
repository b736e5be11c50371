import type { InputFile, Source } from '../core/formats/source.js';
import { markTransferable } from '../core/threads/protocol.js';
import { workerOf, type WorkerEntry } from './entry.js';

/** A file as it crosses threads. Sending a Blob copies nothing. */
export interface NamedBlob {
  name: string;
  blob: Blob;
}

export type FindBlob = (name: string) => Promise<NamedBlob | undefined>;

export type ReadFunction<Result, Options> = (source: Source, options: Options) => Result | Promise<Result>;

export interface ReaderService {
  read(files: NamedBlob[], findBlob: FindBlob, options: unknown): Promise<unknown>;
}

const toInputFile = async ({ name, blob }: NamedBlob): Promise<InputFile> => ({
  name,
  bytes: new Uint8Array(await blob.arrayBuffer()),
});

export const sourceOfBlobs = async (files: NamedBlob[], findBlob: FindBlob): Promise<Source> => ({
  files: await Promise.all(files.map(toInputFile)),
  findCompanion: (name) => findBlob(name).then((found) => found && toInputFile(found)),
});

export const readerService = <Result extends object, Options>(
  read: ReadFunction<Result, Options>,
): ReaderService => ({
  async read(files, findBlob, options) {
    return markTransferable(await read(await sourceOfBlobs(files, findBlob), options as Options));
  },
});

/** The whole of a reader's worker entry. The worker reads one source and is then thrown away. */
export const readerWorker = <Result extends object, Options>(
  read: ReadFunction<Result, Options>,
): WorkerEntry => workerOf(() => readerService(read));
