import { statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { PaddockError } from '@paddock/contracts/errors'
import { LIMITS, formatBytes } from '@paddock/contracts/limits'
import type { FolderEntry } from '@paddock/contracts/protocol/calls'
import type { Command } from 'commander'
import { connect } from '../api/client'
import { printDownload, saveDownload } from '../api/download'
import { failureOf } from '../api/failure'
import { request } from '../api/request'
import { upload } from '../api/upload'
import { printResult } from '../terminal/output'
import { openInput } from '../terminal/read-input'
import { localTime, printList } from '../terminal/table'
import { UsageError } from '../terminal/usage-error'

const FILES_PATH = '/api/files'
const PAGE_SIZE = 1000

interface CopyFlags {
  overwrite?: boolean
}

async function list(agent: string, path = ''): Promise<void> {
  const { api } = await connect()
  const entries: FolderEntry[] = []
  for (let more = true; more;) {
    const page = await api.files.list.query({ agent, path, offset: entries.length, limit: PAGE_SIZE })
    entries.push(...page.entries)
    more = page.entries.length > 0 && entries.length < page.total
  }
  printList(
    entries,
    {
      KIND: (entry) => entry.kind,
      SIZE: ({ kind, bytes }) => (kind === 'file' ? formatBytes(bytes) : null),
      CHANGED: (entry) => localTime(entry.modifiedAt),
      NAME: (entry) => entry.name,
    },
    'This folder is empty.',
  )
}

function localTarget(path: string, to: string, { overwrite }: CopyFlags): string {
  const isFolder = (place: string): boolean =>
    statSync(place, { throwIfNoEntry: false })?.isDirectory() ?? false
  const target = isFolder(to) || to.endsWith('/') ? join(to, basename(path)) : to
  if (!isFolder(dirname(target))) {
    throw new PaddockError('not_found', `There is no folder ${dirname(target)}. Make it first.`)
  }
  const existing = statSync(target, { throwIfNoEntry: false })
  if (existing && !existing.isFile()) {
    throw new PaddockError('conflict', `${target} is not a plain file. Name another place, or - for stdout.`)
  }
  if (existing && !overwrite)
    throw new PaddockError('conflict', `${target} exists. Add --overwrite to replace it.`)
  return target
}

async function get(agent: string, path: string, to: string, options: CopyFlags): Promise<void> {
  const target = to === '-' ? null : localTarget(path, to, options)
  const response = await request(await connect(), `${FILES_PATH}?${new URLSearchParams({ agent, path })}`)
  if (target === null) return printDownload(response)
  const bytes = await saveDownload(response, target)
  printResult({ path: target, bytes }, `Saved ${target} (${formatBytes(bytes)}).`)
}

async function put(agent: string, from: string, to: string | undefined, options: CopyFlags): Promise<void> {
  const intoFolder = to === undefined || to === '.' || to.endsWith('/')
  if (from === '-' && intoFolder) throw new UsageError('Give the path to save stdin under.')
  const path = intoFolder ? join(to ?? '', basename(from)) : to
  const server = await connect()
  const input = await openInput(from, { bytes: LIMITS.uploadBytes, of: 'An upload' })
  const query = new URLSearchParams({ agent, path, overwrite: String(options.overwrite ?? false) })
  const { bytes } = await upload<{ bytes: number }>(server, 'PUT', `${FILES_PATH}?${query}`, input).catch(
    (cause: unknown) => {
      const failure = failureOf(cause)
      if (failure?.code !== 'conflict' || options.overwrite) throw cause
      throw new PaddockError('conflict', `${failure.message} Replacing a file takes --overwrite.`, { cause })
    },
  )
  printResult({ path, bytes }, `Saved ${path} (${formatBytes(bytes)}) in the folder of ${agent}.`)
}

export function addCommands(program: Command): void {
  const file = program.command('file').description("Browse and copy the files in an agent's folder.")
  const ofAgent = (name: string): Command => file.command(name).argument('<agent>', "the agent's name")

  ofAgent('list')
    .description('List a folder.')
    .argument('[path]', "a folder inside the agent's; default: the top")
    .action(list)
  ofAgent('get')
    .description("Copy a file out of an agent's folder.")
    .argument('<path>', "relative to the agent's folder")
    .argument('[to]', 'a file or folder on this machine; - is stdout', '.')
    .option('--overwrite', 'replace a file that is there')
    .action(get)
  ofAgent('put')
    .description("Copy a file into an agent's folder.")
    .argument('<file>', 'on this machine; - is stdin')
    .argument('[to]', "a path in the agent's folder, or a folder ending in /; default: the top")
    .option('--overwrite', 'replace a file that is there')
    .action(put)
}
