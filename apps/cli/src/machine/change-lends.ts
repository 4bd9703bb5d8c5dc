import type { Lends } from '@paddock/contracts/lends'
import { loadNode } from '../launch/bundles'
import { printResult } from '../terminal/output'
import { alignRows } from '../terminal/table'
import { UsageError } from '../terminal/usage-error'
import { absolutePath, makeHome } from './home'

export interface LendFlags {
  readOnly?: boolean
  port?: number[]
  toolchain?: string[]
  lan?: boolean
}

function describeLends({ folders, ports, toolchains, lan }: Lends): string {
  const rows = [
    ...folders.map(({ path, readOnly }) => ['folder', readOnly ? `${path} (read-only)` : path]),
    ...ports.map((port) => ['port', port]),
    ...toolchains.map((name) => ['toolchain', name]),
    ...(lan ? [['lan', 'private network addresses']] : []),
  ]
  if (rows.length > 0) return `This machine lends:\n${alignRows(rows)}`
  return 'This machine lends nothing, so agents work only in folders of their own.'
}

async function showLends(): Promise<void> {
  const { inspectNode } = await loadNode()
  const { lends, toolchainsFound } = await inspectNode(await makeHome())
  const unlent = toolchainsFound.filter((name) => !lends.toolchains.includes(name))
  const offers = unlent.map((name) => `Found ${name}. To lend it: paddock node lend --toolchain ${name}`)
  printResult({ ...lends, toolchainsFound }, [describeLends(lends), ...offers].join('\n'))
}

export async function changeLends(
  verb: 'lend' | 'unlend',
  dirs: string[],
  options: LendFlags,
): Promise<void> {
  const { readOnly, port: ports, toolchain: toolchains, lan } = options
  if (readOnly && dirs.length === 0) throw new UsageError('--read-only applies to a folder. Name one.')
  if (dirs.includes('')) throw new UsageError('The folder is empty text. Give its path.')
  if (dirs.length === 0 && !ports && !toolchains && !lan) {
    if (verb === 'lend') return showLends()
    throw new UsageError('Name a folder, or give --port, --toolchain or --lan.')
  }
  const change = { folders: dirs.map(absolutePath), readOnly, ports, toolchains, lan }
  const lends = await (await loadNode()).changeLends(await makeHome(), verb, change)
  printResult(lends, describeLends(lends))
}
