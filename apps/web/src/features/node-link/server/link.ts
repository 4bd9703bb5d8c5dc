import { PaddockError } from '@paddock/contracts/errors'
import type { NodeScope } from '@/features/nodes/server'

/** One WebSocket from one node. */
export interface Link {
  scope: NodeScope
  /** Zero until the node has said hello. */
  epoch: number
  instance?: string
}

/** A filter that finds the node only while this link is its newest. */
export function ifCurrent({ scope, epoch }: Link): { id: string; epoch: number } {
  if (epoch === 0) throw new PaddockError('invalid', 'Say hello first.')
  return { id: scope.actor.id, epoch }
}

export function superseded(): PaddockError {
  return new PaddockError('conflict', 'This node has a newer connection, or was revoked.')
}
