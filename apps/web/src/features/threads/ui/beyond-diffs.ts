import type { FileDiff } from '@paddock/contracts/thread-events'

const PATH_KEY = /^(?:paths?|file_?path)$/i
const OLD_KEY = /^old_?(?:string|text)$/i
const NEW_KEY = /^(?:new_?(?:string|text)|content)$/i

/**
 * The fields of a tool's input that its diffs do not show. A harness draws the diffs, and a model chooses the keys,
 * so a field counts as shown only when its very value is there.
 */
export function beyondDiffs(
  fields: Record<string, unknown>,
  diffs: FileDiff[],
  folder?: string | null,
): Record<string, unknown> {
  const isDrawn = (path: unknown): boolean =>
    typeof path === 'string' && diffs.some((diff) => [path, `${folder}/${path}`].includes(diff.path))

  function isShown(key: string, value: unknown): boolean {
    if (diffs.length === 0) return false
    if (PATH_KEY.test(key)) return [value].flat().every(isDrawn)
    if (typeof value !== 'string') return false
    if (OLD_KEY.test(key)) return diffs.some(({ oldText }) => oldText?.includes(value))
    return NEW_KEY.test(key) && diffs.some(({ newText }) => newText.includes(value))
  }
  return Object.fromEntries(Object.entries(fields).filter(([key, value]) => !isShown(key, value)))
}
