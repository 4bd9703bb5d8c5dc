import { type Dirent, statSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join, relative } from 'node:path'
import { matchesGlob } from '@paddock/contracts/glob'
import { expectThat } from '../exchange'
import type { Check } from './check'
import { KIT_FILE } from './tools'

/** A trace covers what is inside it, and `*` is any part of one name. */
function covers(trace: string, path: string): boolean {
  const names = path.split('/')
  const patterns = trace.replace(/\/$/, '').split('/')
  return (
    patterns.length <= names.length &&
    patterns.every((pattern, index) => matchesGlob(pattern, names[index] ?? ''))
  )
}

export const home: Check = {
  id: 'home',
  title: 'It writes nothing outside its home but the traces that it declares',
  async run(rig) {
    await rig.sleep()
    const traces = [`./${KIT_FILE}*`, ...(rig.manifest.traces ?? [])]
    const strays: string[] = []
    for (const [name, folder] of Object.entries(rig.agent.watched)) {
      const entries = await readdir(folder, { recursive: true, withFileTypes: true }).catch(() => [])
      // What is empty tells nothing, and may be a mount point. Among the user's own files it is still litter.
      const isFilled = (entry: Dirent): boolean =>
        entry.isFile() && statSync(join(entry.parentPath, entry.name)).size > 0
      const left = entries.filter((entry) => name === '.' || isFilled(entry))
      const paths = left.map((entry) => `${name}/${relative(folder, join(entry.parentPath, entry.name))}`)
      strays.push(...paths.filter((path) => !traces.some((trace) => covers(trace, path))))
    }
    expectThat(
      strays.length === 0,
      `It left ${strays.slice(0, 10).join(', ')}${strays.length > 10 ? `, and ${strays.length - 10} more` : ''}.`,
    )
  },
}

export const quiet: Check = {
  id: 'quiet',
  title: 'It reaches for no host by itself: no telemetry, no updates',
  async run(rig) {
    await rig.sleep()
    const hasPort = rig.manifest.needs?.some(({ kind }) => kind === 'port')
    const hosts = [...rig.hosts].filter((host) => !hasPort || host !== 'localhost')
    expectThat(hosts.length === 0, `It tried to reach ${hosts.join(', ')}.`)
  },
}
