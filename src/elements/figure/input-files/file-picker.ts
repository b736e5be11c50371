/** Opens the browser's file picker. `onChosen` is not called if the user cancels. */
export function chooseFiles(onChosen: (files: File[]) => void): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  input.onchange = () => input.files?.length && onChosen([...input.files]);
  input.click();
}
