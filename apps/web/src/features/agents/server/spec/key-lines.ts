import { type AST, getStaticTOMLValue, parseTOML } from 'toml-eslint-parser'

/** For a valid TOML text: the line of a dotted path, or of the nearest table above it that is written out. */
export function keyLines(source: string): (path: string) => number | undefined {
  const lines = new Map<string, number>()
  const note = (path: PropertyKey[], node: AST.TOMLNode): void => {
    for (let length = 1; length <= path.length; length += 1) {
      const dotted = path.slice(0, length).join('.')
      if (!lines.has(dotted)) lines.set(dotted, node.loc.start.line)
    }
  }
  const visit = (path: PropertyKey[], node: AST.TOMLNode): void => {
    note(path, node)
    if (node.type === 'TOMLKeyValue') visit([...path, ...getStaticTOMLValue(node.key)], node.value)
    if (node.type === 'TOMLArray') node.elements.forEach((element, index) => visit([...path, index], element))
    if (node.type === 'TOMLInlineTable') for (const pair of node.body) visit(path, pair)
    if (node.type === 'TOMLTable') {
      note(node.resolvedKey, node)
      for (const pair of node.body) visit(node.resolvedKey, pair)
    }
  }
  for (const node of parseTOML(source, { tomlVersion: '1.1' }).body[0].body) visit([], node)

  return function lineOf(path: string): number | undefined {
    return lines.get(path) ?? (path.includes('.') ? lineOf(path.slice(0, path.lastIndexOf('.'))) : undefined)
  }
}
