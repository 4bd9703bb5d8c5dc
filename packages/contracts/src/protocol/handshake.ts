import { z } from 'zod'
import { nameSchema } from '../names'

/** Goes up only when an older node could no longer be served as it expects. Additions are capabilities. */
export const PROTOCOL_VERSION = 1

/** Where a node reaches its server. All but `join` take the node's credential as a bearer token. */
export const NODE_PATHS = {
  join: '/api/node/join',
  /** `GET`: whether the server still knows this credential. */
  self: '/api/node/self',
  /** The WebSocket that carries tRPC. */
  link: '/api/node/link',
  /** Upgrades to a plain socket on which the *server* then speaks HTTP to the node. */
  dial: '/api/node/dial',
  /** Followed by `/<turn id>/<the model API's own path>`. */
  gateway: '/api/node/gateway',
  /** `GET /<attachment id>?turn=` fetches one; `POST ?turn=&name=` stores one. */
  attachments: '/api/node/attachments',
  /** `POST /<agent id>`: the values of the secrets that the agent's spec names. Each answer is audited. */
  secrets: '/api/node/secrets',
  /** `POST /<turn id>`: leave to call a provider on the node, and the output limit to call it with. */
  reserve: '/api/node/reserve',
} as const

/** On every reply from the gateway, so that a provider's 503 can be told from a restarting server's. */
export const GATEWAY_HEADER = 'x-paddock-gateway'

export const DIAL_PROTOCOL = 'paddock-call'

/** WebSocket close codes after which a node must not reconnect by itself. */
export const CLOSE_CODES = { revoked: 4401, superseded: 4409 } as const

export const HEARTBEAT_MS = 10_000
/** A node that has been cut off for this long ends its running turns. */
export const CUT_OFF_MS = 10 * 60_000

export const joinRequestSchema = z.object({
  token: z.string().max(200),
  name: nameSchema,
  /** The name is only the machine's host name, so the server may number it to make it unique. */
  nameIsDefault: z.boolean(),
})
export type JoinRequest = z.infer<typeof joinRequestSchema>

export const joinReplySchema = z.object({ id: z.string(), name: z.string(), credential: z.string() })
export type JoinReply = z.infer<typeof joinReplySchema>

export const systemSchema = z.object({
  os: z.string().max(200),
  arch: z.string().max(50),
  cpus: z.int().nonnegative(),
  memoryBytes: z.number().nonnegative(),
  /** The version of Node.js. */
  runtime: z.string().max(50),
})
export type System = z.infer<typeof systemSchema>

export const helloSchema = z.object({
  protocol: z.int().positive(),
  capabilities: z.array(z.string().max(100)).max(200),
  /** Random for each start of the daemon. It tells a second daemon from a late hello of this one's own. */
  instance: z.string().max(64),
  version: z.string().max(50),
  system: systemSchema,
})
export type Hello = z.infer<typeof helloSchema>

export interface Welcome {
  protocol: number
  capabilities: string[]
  /** This connection's number. Writes from an earlier one are refused. */
  epoch: number
  /** Names the server's database. A node replays its history only to the database that it came from. */
  incarnation: string
  /** For each of the node's outbox streams, the last number that the server has stored. */
  watermarks: Record<string, number>
}
