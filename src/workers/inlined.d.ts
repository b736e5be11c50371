/** `#workers/NAME` is the bundled text of `src/workers/NAME.worker.ts`, made by `npm run workers`. */
declare module '#workers/*' {
  const script: string;
  export default script;
}

/** A decoder as a script for a worker. In the classic bundle this is `src/elements/figure/input-files/decoder-script-tag.ts`. */
declare module '#decoders/script' {
  export function decoderScript(name: string): Promise<string>;
}
