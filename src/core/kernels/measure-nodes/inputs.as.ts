// Everything here is given by refine/measure-nodes/measuring-kernel.ts. An array is the byte at which it starts.
export declare const leafCount: i32;
export declare const order: i32;
export declare const positions: i32;
export declare const children: i32;
export declare const touchedStarts: i32;
export declare const touchedItems: i32;
export declare const topology: i32;
export declare const hinges: i32;
export declare const triangles: i32;
export declare const opposites: i32;
export declare const nodeAt: i32;
export declare const errors: i32;
export declare const spheres: i32;
export declare const cones: i32;

// The kernel's own arrays, of the records in measure-nodes-layout.ts.
export declare const fanTriangles: i32;
export declare const faceRecords: i32;
export declare const samples: i32;
export declare const sampleCorners: i32;
export declare const firstOnFace: i32;
/** The numbers of the samples that are being placed. `groups` has their positions. */
export declare const detached: i32;
export declare const groups: i32;
/** Room for a number for each sample, which holds nothing from one step of a node to the next. */
export declare const scratch: i32;

// The constants of the TypeScript version, where each has its reason.
export declare const BATCH: i32;
export declare const KILLED: i32;
export declare const PINCHES: i32;
export declare const ERASES: i32;
export declare const MAX_RING: i32;
export declare const MANY_SAMPLES: i32;
export declare const MAX_STARTS: i32;
export declare const IMPLAUSIBLE_SHARE: f64;
export declare const SPOKE_STEPS: i32;
export declare const RETRY_RATIO: f64;
export declare const RADIUS_MARGIN: f64;
export declare const MARGIN_COSINE: f64;
export declare const MARGIN_SINE: f64;
export declare const SLIVER_AREA: f64;
