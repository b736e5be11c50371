/** Where some bytes lie in a scratch file. */
export interface Extent {
  position: number;
  length: number;
}

/** A file for what does not fit in memory. */
export interface ScratchFile {
  append(bytes: Uint8Array): Promise<Extent>;
  /** The extents, one after another. */
  read(...extents: Extent[]): Promise<Uint8Array<ArrayBuffer>>;
  /** Frees its room. */
  clear(): Promise<void>;
}

export interface ScratchFiles {
  /** For the points, once they are sorted into blocks. */
  sorted: ScratchFile;
  /** For the encoded blocks. It may hold the spool first, since that has been read by then. */
  encoded: ScratchFile;
}
