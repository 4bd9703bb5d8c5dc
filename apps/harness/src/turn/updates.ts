import { randomUUID } from 'node:crypto'
import type { SessionUpdate, ToolCall, ToolCallContent } from '@agentclientprotocol/sdk'
import type { CallPart } from '../model/wire'
import type { Tool, ToolResult } from '../tools/tool'

const CHUNKS = {
  user: 'user_message_chunk',
  text: 'agent_message_chunk',
  reasoning: 'agent_thought_chunk',
} as const

export function textChunk(chunk: {
  type: keyof typeof CHUNKS
  messageId: string
  text: string
}): SessionUpdate {
  const { type, messageId, text } = chunk
  return { sessionUpdate: CHUNKS[type], messageId, content: { type: 'text', text } }
}

/** The id is our own: some models number their calls from zero in every reply. */
export function describeCall({ toolName: name, input }: CallPart, tools: Tool[]): ToolCall {
  const tool = tools.find((candidate) => candidate.name === name)
  return {
    toolCallId: randomUUID(),
    name,
    title: tool?.title(input).slice(0, 200).toWellFormed() ?? name,
    kind: tool?.kind ?? 'other',
    status: 'pending',
    rawInput: input,
  }
}

export function callEnded(toolCallId: string, { text, diff, failed }: ToolResult): SessionUpdate {
  const content: ToolCallContent[] = [{ type: 'content', content: { type: 'text', text } }]
  if (diff) content.push({ type: 'diff', ...diff })
  return { sessionUpdate: 'tool_call_update', toolCallId, status: failed ? 'failed' : 'completed', content }
}
