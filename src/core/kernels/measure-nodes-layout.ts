// The sizes of the records that measure-nodes.as.ts keeps, and that its caller makes room for.

/** A triangle of the fan; see measure-nodes/fan.as.ts. */
export const TRIANGLE_BYTES = 144;
/** A sample: x, y, z, and the next sample on its face. */
export const SAMPLE_BYTES = 16;
/** A group of four samples that are being placed, as five rows; see measure-nodes/samples.as.ts. */
export const GROUP_BYTES = 80;
/** A face of the original: its matrix and its first corner, which a walk reads in one cache line. */
export const FACE_BYTES = 64;
