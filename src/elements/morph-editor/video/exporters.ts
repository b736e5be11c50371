import type { Exporter } from '../../figure/output/output.js';
import type { VideoSource, VideoFormat } from './record.js';

export function videoExporters(source: VideoSource): Record<VideoFormat, Exporter> {
  const exporter = (format: VideoFormat, label: string): Exporter => ({
    label,
    extension: format,
    run: async (options, context) => (await import('./record.js')).record(format, options, context, source),
  });
  return {
    webm: exporter('webm', 'Video'),
    mp4: exporter('mp4', 'Video for slides'),
    gif: exporter('gif', 'Animated picture'),
  };
}
