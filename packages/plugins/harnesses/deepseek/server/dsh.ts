// The parts of the harness's API that are used here. Its packages exist only in a node's install.
import type { ToolKind } from '@agentclientprotocol/sdk'

export type Block = { type: 'text'; text: string } | { type: 'image'; attachment: object }

export interface SessionHeader {
  id: string
  createdAt: number
  cwd: string
}

export interface Session {
  header: SessionHeader
}

export type TurnEnd =
  | { kind: 'completed' | 'aborted' | 'interrupted' | 'blocked' | 'max-tokens' }
  | { kind: 'error'; error: { message: string } }

export type SessionEvent =
  | { type: 'assistant/chunk'; data: { chunk: { type: string; text?: string } } }
  | { type: 'todo/write'; data: { todos: Todo[] } }
  | { type: 'turn/end'; data: { reason: TurnEnd } }

interface Todo {
  content: string
  status: 'pending' | 'in_progress' | 'completed'
}

export interface Agent {
  session: Session
  followup: (message: object) => void
  cancel: (cause: { kind: 'user' }) => void
  whenIdle: () => Promise<void>
}

export interface Execution {
  token: symbol
  name: string
  arguments: unknown
  agent: Agent
}

export interface Outcome {
  isError: boolean
  content: Block[]
}

export type Decision = { kind: 'allow' } | { kind: 'deny'; reason: string }

/** How a tool would have its call or its result shown. */
export interface View {
  title?: string
  kind?: ToolKind
  diffs?: { path: string; oldText: string | null; newText: string }[]
}

export interface Tool {
  presentCall?: (input: unknown) => View | undefined
  presentResult?: (input: unknown, outcome: Outcome) => View | undefined
}

export interface Listeners {
  'session/event': (session: Session, event: SessionEvent) => void
  'tools/pre-execute': (call: Execution, next: () => Promise<Decision>) => Promise<Decision>
  'tools/result': (call: Execution, outcome: Outcome) => void
}

export interface Context {
  plugin: (plugin: unknown, config?: object) => PromiseLike<unknown>
  on: <Name extends keyof Listeners>(name: Name, listener: Listeners[Name]) => void
  fiber: { dispose: () => Promise<void> }
  llm: { registerAdapter: (providers: string[], adapter: object) => void }
  systemPrompt: { variable: (name: string, value: () => string) => void }
  tools: { get: (name: string, scope: Agent) => Tool | undefined }
  attachments: { saveImage: (image: { data: Uint8Array; mediaType: string }) => Promise<object> }
  agents: Record<'create' | 'resume', (options: object) => Promise<{ agent: Agent }>>
  sessions: { flush: (session: Session) => Promise<unknown> }
  sessionPersistence: {
    list: () => Promise<SessionHeader[]>
    load: (id: string) => Promise<{ events: object[] }>
  }
}

/** Imports a package of the install, by its name after `@deepseek-ai/`. */
export type Load = <Module>(name: string) => Promise<Module>
