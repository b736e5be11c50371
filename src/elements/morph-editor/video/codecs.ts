import type { VideoCodec } from 'mediabunny';
import { FigureError } from '../../../core/errors.js';
import type { Size } from '../../../core/geometry/camera.js';

/** More would give sharper edges and a larger file. A tiny video gets at least `MIN_BITRATE` bits a second. */
const [BITS_PER_PIXEL, MIN_BITRATE] = [0.2, 2e5];

/** The lowest level of three that holds a picture, as each codec numbers it. */
const LEVELS = [
  { pixels: 1920 * 1088, avc: '2a', vp9: '41', av1: '09' },
  { pixels: 4096 * 2176, avc: '34', vp9: '51', av1: '13' },
  { pixels: Infinity, avc: '3d', vp9: '61', av1: '17' },
];

/** H.264's High, Main and Constrained Baseline profiles. A browser without a hardware encoder may have only the last. */
const AVC_PROFILES = ['6400', '4d00', '42e0'];

/** Each codec with its string for WebCodecs, the most widely played first. */
function candidates(format: 'webm' | 'mp4', level: (typeof LEVELS)[number]): [VideoCodec, string][] {
  const vp9: [VideoCodec, string] = ['vp9', `vp09.00.${level.vp9}.08`];
  const av1: [VideoCodec, string] = ['av1', `av01.0.${level.av1}M.08`];
  const avc = AVC_PROFILES.map((profile): [VideoCodec, string] => ['avc', `avc1.${profile}${level.avc}`]);
  return format === 'mp4' ? [...avc, vp9, av1] : [vp9, ['vp8', 'vp8'], av1];
}

export async function chooseCodec(
  format: 'webm' | 'mp4',
  { width, height }: Size,
  framerate: number,
): Promise<{ codec: VideoCodec; config: VideoEncoderConfig }> {
  const bitrate = Math.max(MIN_BITRATE, Math.round(BITS_PER_PIXEL * width * height * framerate));
  const level = LEVELS.find(({ pixels }) => width * height <= pixels)!;
  // WebKitGTK 2.50 crashes the page if it is asked for an encoder before anything has started its media library.
  document.createElement('video').canPlayType('video/webm');
  for (const [codec, name] of 'VideoEncoder' in globalThis ? candidates(format, level) : []) {
    const config = { codec: name, width, height, bitrate, framerate };
    if ((await VideoEncoder.isConfigSupported(config)).supported) return { codec, config };
  }
  const cause = isSecureContext
    ? `This browser cannot encode ${format} at ${width} × ${height}`
    : 'Browsers encode video only on https pages';
  throw new FigureError('unsupported', `${cause}. Save a GIF instead.`);
}
