type Form = string | Form[]

/** A Seatbelt profile's rules, as nested lists. It throws if the brackets do not match. */
export function readProfile(profile: string): Form[][] {
  const open: Form[][] = [[]]
  for (const [token] of profile.matchAll(/;.*|"(?:\\.|[^"\\])*"|[()]|[^\s()]+/g)) {
    if (token === '(') open.push([])
    else if (token === ')') open.at(-2)!.push(open.pop()!)
    else if (!token.startsWith(';')) open.at(-1)!.push(token.startsWith('"') ? JSON.parse(token) : token)
  }
  if (open.length !== 1) throw new Error('A bracket is left open.')
  return open[0] as Form[][]
}

function matches([kind, ...rest]: Form[], path: string): boolean {
  const value = String(rest[0])
  if (kind === 'literal') return path === value
  if (kind === 'subpath') return value === '/' || path === value || path.startsWith(`${value}/`)
  if (kind === 'regex') return new RegExp(value).test(path)
  if (kind === 'require-all') return rest.every((filter) => matches(filter as Form[], path))
  if (kind === 'vnode-type') return false
  throw new Error(`This reader does not know the filter ${String(kind)}.`)
}

/**
 * What a profile decides about a plain file, by the two rules that the library's source gives: the last match
 * wins, and a rule that names the operation beats one with a wildcard. It is a reading, not Seatbelt itself.
 */
export function allows(profile: Form[][], operation: string, path: string): boolean {
  const last = (name: string) =>
    profile.findLast(
      (rule) =>
        rule.includes(name) &&
        rule.some((filter) => Array.isArray(filter) && filter[0] !== 'with' && matches(filter, path)),
    )
  return (last(operation) ?? last(operation.replace(/-\w+$/, '*')))?.[0] === 'allow'
}
