import type { InstallStep } from '@paddock/plugin-kit/harness'

/** `put` is padded with spaces, so that every offset in the binary stays as it is. */
interface Edit {
  find: string
  put: string
}

/** What no setting or plugin of OpenCode's can do. Its binary holds its JavaScript as text. */
export const EDITS: Edit[] = [
  // It asks nothing about a line in which it finds no program, such as `> file` or `cd . > file`.
  { find: 'if(r.patterns.size===0)return;', put: 'r.patterns.add(n.command);' },
  // A second settings loader ignores OPENCODE_DISABLE_PROJECT_CONFIG, and runs the plugins in the agent's folder.
  { find: 'k.resolve(n.directory)===k.resolve(t.config)', put: 'true' },
  // Its server takes a password only from the environment, where any command could read it through /proc.
  {
    find: 'process.env.OPENCODE_SERVER_PASSWORD,OPENCODE_SERVER_USERNAME:process.env.OPENCODE_SERVER_USERNAME',
    put: 'process.env.OPENCODE_SERVER_PASSWORD=crypto.randomUUID()',
  },
]

const APPLY = `
const { readFileSync, writeFileSync } = require('node:fs')
const [, file, edits] = process.argv
const binary = readFileSync(file)
for (const { find, put } of JSON.parse(edits)) {
  const at = binary.indexOf(find)
  if (at < 0 || binary.includes(find, at + 1)) throw new Error(file + ' does not have this just once: ' + find)
  if (put.length > find.length) throw new Error('There is no room for: ' + put)
  binary.write(put.padEnd(find.length), at)
}
writeFileSync(file, binary)`

/** Fails unless every edit fits, so that a new version cannot run with one missing. */
export function editStep(node: string, file: string, edits: Edit[]): InstallStep {
  return {
    kind: 'run',
    title: 'Make it ask before every call',
    command: [node, '-e', APPLY, file, JSON.stringify(edits)],
  }
}
