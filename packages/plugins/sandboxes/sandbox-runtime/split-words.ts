/** Undoes the library's quoting, in which a word is bare, or in single quotes with `'"'"'` for a quote. */
export function splitWords(line: string): string[] {
  const words = line.match(/(?:'[^']*'|"'"|[^ '"])+/g) ?? []
  return words.map((word) => word.replace(/'([^']*)'|"(')"/g, '$1$2'))
}
