/** Opens the browser's file chooser. It works only while a click or a key press is being handled. */
export function chooseFiles(onFiles: (files: File[]) => void): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true })
  input.addEventListener('change', () => onFiles([...(input.files ?? [])]))
  input.click()
}
