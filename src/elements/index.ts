export * from './heightfield-trace/index.js';
export * from './morph-editor/index.js';
export * from './qsplat-viewer/index.js';
export * from './radiosity-room/index.js';
export * from './radiosity-viewer/index.js';
export * from './tags/index.js';
export * from './vdr-mesh/index.js';

export type { FigureEventDetails, FigureEventMap, LoadDetail, Stats } from './figure/events.js';
export type { Figure } from './figure/figure.js';
export type { ExportOptions, PictureOptions } from './figure/output/output.js';
