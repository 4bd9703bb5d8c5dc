// A harness that speaks ACP on stdio: JSON-RPC, a message a line.
import { randomUUID } from 'node:crypto'
import { knows, linesOf, runTurn } from './loop.mjs'

const OPTIONS = [
  { optionId: 'yes', kind: 'allow_once', name: 'Allow' },
  { optionId: 'no', kind: 'reject_once', name: 'Deny' },
]
const waiting = new Map()
let running

const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)

function request(method, params) {
  const id = randomUUID()
  send({ id, method, params })
  return new Promise((resolve) => waiting.set(id, resolve))
}

async function prompt({ sessionId, prompt: blocks }) {
  const update = (fields) => send({ method: 'session/update', params: { sessionId, update: fields } })
  const { signal } = (running = new AbortController())

  async function use(name, rawInput, perform) {
    const kind = name === 'run' ? 'execute' : 'other'
    const toolCall = { toolCallId: randomUUID(), name, title: name, kind, rawInput }
    update({ sessionUpdate: 'tool_call', ...toolCall })
    // The bridge asks for its own tools.
    const answer =
      name === 'run' &&
      (await request('session/request_permission', { sessionId, toolCall, options: OPTIONS }))
    const isAllowed = !answer || answer.outcome.optionId === 'yes'
    const { ok, output } = isAllowed ? await perform() : { ok: false, output: 'Denied.' }
    const content = [{ type: 'content', content: { type: 'text', text: output } }]
    update({
      sessionUpdate: 'tool_call_update',
      toolCallId: toolCall.toolCallId,
      status: ok ? 'completed' : 'failed',
      content,
    })
    return output
  }

  const say = (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } })
  const text = blocks.map((block) => block.text ?? `Attached: ${block.uri}`).join('\n')
  try {
    await runTurn(sessionId, text, { instructions: process.env.INSTRUCTIONS, signal, say, use })
    return { stopReason: 'end_turn' }
  } catch (error) {
    if (signal.aborted) return { stopReason: 'cancelled' }
    throw error
  }
}

const METHODS = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { sessionCapabilities: { resume: {} } } }),
  'session/new': () => ({ sessionId: randomUUID() }),
  'session/resume': ({ sessionId }) =>
    knows(sessionId) ? {} : Promise.reject(new Error('Session not found')),
  'session/prompt': prompt,
  'session/cancel': () => running?.abort(),
}

async function take({ id, method, params, result }) {
  if (!method) return waiting.get(id)?.(result)
  const answer = await Promise.resolve(params)
    .then(METHODS[method] ?? (() => Promise.reject(new Error(`Unknown method ${method}`))))
    .then(
      (value) => ({ result: value }),
      ({ message }) => ({ error: { code: -32_603, message } }),
    )
  return id === undefined || send({ id, ...answer })
}

for await (const line of linesOf(process.stdin)) void take(JSON.parse(line))
