import { type Spawn, askProgram } from './ask-program'

export interface ProcessRow {
  pid: number
  parent: number
  group: number
  /** The id with the time of its start, so that a later process with the same id is not taken for it. */
  key: string
  name: string
}

const COLUMNS = ['pid', 'ppid', 'pgid', 'stat', 'lstart', 'ucomm'].flatMap((column) => ['-o', `${column}=`])
const ROW = /^ *(\d+) +(\d+) +(\d+) +(\S+) +(\w+ +\w+ +\d+ [\d:]+ \d+) +(.*?) *$/gm

/** The machine's live processes. From `ps`, because macOS has no /proc. */
export async function readProcessTable(spawn: Spawn): Promise<ProcessRow[]> {
  const listing = await askProgram(spawn, 'ps', ['-A', '-ww', ...COLUMNS])
  return [...listing.matchAll(ROW)].flatMap(([, pid, parent, group, state = '', started, name = '']) =>
    state.startsWith('Z')
      ? []
      : { pid: Number(pid), parent: Number(parent), group: Number(group), key: `${pid} ${started}`, name },
  )
}

/** The ids of this user's processes that were started with this variable. */
export async function findByVariable(spawn: Spawn, name: string, value: string): Promise<number[]> {
  const withVariables = process.platform === 'darwin' ? ['-x', '-E'] : ['e']
  const columns = ['-o', 'pid=', '-o', 'command=']
  const listing = await askProgram(spawn, 'ps', [
    '-U',
    String(process.getuid?.()),
    '-ww',
    ...columns,
    ...withVariables,
  ])
  return listing
    .split('\n')
    .filter((line) => `${line} `.includes(` ${name}=${value} `))
    .map((line) => Number.parseInt(line))
}
