import { SHADINGS } from '../../core/geometry/sphere-tree.js';
import { PARTITIONS, SPLITS } from '../../core/splat/build/bisector.js';
import { COLOR_BY } from '../../core/splat/color/cut-colors.js';
import { SAMPLINGS } from '../../core/splat/surfels.js';
import { comparisonSettings } from '../comparison/settings.js';
import { figureSettings, observerSettings } from '../figure/settings/common-settings.js';
import { choiceSetting, numberSetting, wordsSetting } from '../figure/settings/settings.js';

/** The unit of `memory`, in bytes. */
export const MEGABYTE = 1e6;

export const SHAPES = ['square', 'round', 'ellipse', 'gaussian', 'sphere'] as const;
export type Shape = (typeof SHAPES)[number];

export const settings = figureSettings(
  {
    holds: 'mesh-or-qs',
    presets: ['knot', 'eight-points'],
    overlays: ['spheres', 'cones', 'planes'],
    tools: ['step', 'play', 'observer'],
  },
  {
    pixelSize: numberSetting({
      label: 'Pixel size',
      description:
        'A sphere is drawn once it is at most this many pixels across. When absent, detail holds the frame rate while the camera moves, and refines to one pixel at rest.',
      default: undefined,
      min: 0,
      max: 10_000,
      slider: [1, 100],
      logarithmic: true,
    }),
    maxDepth: numberSetting({
      label: 'Max depth',
      description:
        'The deepest level to draw; the root is level 0. Step raises it by one. When absent, there is no limit.',
      default: undefined,
      min: 0,
      max: 1000,
      integer: true,
      slider: [0, 20],
    }),
    splat: choiceSetting({
      label: 'Splat',
      description: 'The shape that each node is drawn as.',
      options: SHAPES,
      default: 'ellipse',
    }),
    splatScale: numberSetting({
      label: 'Splat scale',
      description:
        'Each splat is drawn this many times as large as its sphere. When absent, 1, or what a .qs was saved with.',
      default: undefined,
      min: 0.01,
      max: 100,
      slider: [0.2, 5],
      logarithmic: true,
    }),
    shading: choiceSetting({
      label: 'Shading',
      description:
        'With lit, a light falls on the normals; with unlit, the colours are exactly the file’s; with eye-dome, whatever lies behind its neighbours is darker. When absent, it suits the file.',
      options: SHADINGS,
      default: undefined,
    }),
    colorBy: choiceSetting({
      label: 'Colour by',
      description:
        'The model’s own colour, or its height, intensity or class; a node’s level (depth) or its diameter on screen (size); or what has been loaded of a .qs. With cell, each node at max-depth (or level 3) colours its part of the surface. When absent, it suits the file.',
      options: COLOR_BY,
      default: undefined,
    }),
    sampling: choiceSetting({
      label: 'Sampling',
      description:
        'With vertices, there is one leaf for each vertex, as in the paper. With auto, large or textured triangles are covered with samples, and sparse points stay small.',
      options: SAMPLINGS,
      default: 'auto',
    }),
    partition: choiceSetting({
      label: 'Partition',
      description:
        'With axis, each set is cut across the longest side of its box; with oriented, across its direction of greatest variance. A .qs file keeps its own hierarchy.',
      options: PARTITIONS,
      default: 'axis',
    }),
    split: choiceSetting({
      label: 'Split',
      description: 'Where each cut lies. When absent, axis cuts at the median and oriented through the mean.',
      options: SPLITS,
      default: undefined,
    }),
    cull: wordsSetting({
      label: 'Cull',
      description:
        'With frustum, skip what is out of view; with cone, what faces away; with safe-cone, what faces away only where that cannot show: on a closed surface seen from outside.',
      options: ['frustum', 'cone', 'safe-cone'],
      default: 'frustum safe-cone',
    }),
    memory: numberSetting({
      label: 'Memory',
      description:
        'The megabytes of a .qs that are held at once. If a view needs more, its picture is coarser.',
      default: 256,
      min: 0.02,
      max: 4000,
      slider: [1, 1000],
      logarithmic: true,
    }),
    ...observerSettings,
    ...comparisonSettings,
  },
);
