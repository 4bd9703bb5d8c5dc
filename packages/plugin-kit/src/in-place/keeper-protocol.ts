import type { Problem } from '@paddock/contracts/errors'
import type { AccessRule } from './plan-paths'
import type { ProcessRow } from './process-table'

/** All that a keeper needs. Every path in it is one of the machine's own. */
export interface Order {
  /** The sandbox's private folder, which the keeper removes at the end. */
  folder: string
  rules: AccessRule[]
  ports: number[]
  workdir: string
  command: string[]
  env: Record<string, string>
}

/** There is no message to stop: a closed channel says that, whether the node closed it or died. */
export type ToKeeper = { type: 'start'; order: Order } | { type: 'go' } | { type: 'list'; id: number }

export type FromKeeper =
  /** Comes with the socket that listens inside the network namespace. */
  | { type: 'door'; port: number }
  /** The program waits for `go`, so `own` holds nothing that it started. */
  | { type: 'ready'; own: ProcessRow[] }
  | { type: 'refused'; problem: Problem }
  | { type: 'listed'; id: number; processes: ProcessRow[] }
