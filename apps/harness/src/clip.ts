/** Cuts the middle out of a text that is too long, and says how much went. */
export function clip(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text
  const half = Math.floor(maxLength / 2)
  const gap = `\n[${text.length - 2 * half} characters left out]\n`
  return (text.slice(0, half) + gap + text.slice(text.length - half)).toWellFormed()
}
