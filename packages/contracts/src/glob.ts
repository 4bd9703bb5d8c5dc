/** Makes a text match only itself. */
export function escapeGlob(text: string): string {
  return text.replaceAll(/[\\*]/g, String.raw`\$&`)
}

/** `*` is any run of characters; `\*` and `\\` are those characters. No backtracking, whatever the pattern. */
export function matchesGlob(pattern: string, text: string): boolean {
  const literals = ['']
  for (const [token] of pattern.matchAll(/\\[\\*]|[^]/g)) {
    if (token === '*') literals.push('')
    else literals.push(literals.pop() + token.slice(-1))
  }
  const [first = '', ...middle] = literals
  const last = middle.pop()
  if (last === undefined) return text === first
  if (!text.startsWith(first)) return false

  let position = first.length
  for (const literal of middle) {
    const found = text.indexOf(literal, position)
    if (found === -1) return false
    position = found + literal.length
  }
  return text.length - last.length >= position && text.endsWith(last)
}
