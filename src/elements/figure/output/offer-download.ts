export function offerDownload(blob: Blob, fileName: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  // The browser opens the URL some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
