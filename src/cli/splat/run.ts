import type { HierarchyOptions } from '../../core/splat/hierarchy.js';
import type { Handle } from '../../core/threads/handle.js';
import type { CommonOptions, ProgressLine, Stopwatch } from '../command.js';
import type { CommandService } from './clouds.js';

export interface SplatOptions extends CommonOptions, HierarchyOptions {
  output?: string;
}

/** What the parts of one run of `cgfigs splat` share. */
export interface Run {
  options: SplatOptions;
  threads: Handle<CommandService>[];
  stopwatch: Stopwatch;
  line: ProgressLine;
  warnings: string[];
}

/** What it reports. There are `bytes` only if it wrote a file. */
export interface Result {
  points: number;
  depth: number;
  bytes?: number;
}
