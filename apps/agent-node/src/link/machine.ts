import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { arch, availableParallelism, release, totalmem, type } from 'node:os'
import { CAPABILITIES } from '@paddock/contracts/protocol/capabilities'
import { type Hello, PROTOCOL_VERSION } from '@paddock/contracts/protocol/handshake'
import { VERSION } from '@paddock/contracts/version'

const INSTANCE = randomUUID()

function systemName(): string {
  try {
    const [, name] = /^PRETTY_NAME="?([^"\n]{1,200})/m.exec(readFileSync('/etc/os-release', 'utf8')) ?? []
    if (name) return name
  } catch {
    // Not every system has the file.
  }
  return `${type()} ${release()}`
}

export function describeMachine(): Hello {
  return {
    protocol: PROTOCOL_VERSION,
    capabilities: Object.values(CAPABILITIES),
    instance: INSTANCE,
    version: VERSION,
    system: {
      os: systemName(),
      arch: arch(),
      cpus: availableParallelism(),
      memoryBytes: totalmem(),
      runtime: process.versions.node,
    },
  }
}
