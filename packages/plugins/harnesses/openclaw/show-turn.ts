import type { SessionUpdate, ToolCallContent, ToolCallUpdate } from '@agentclientprotocol/sdk'
import { type JsonObject, objectsOf, textOf } from '@paddock/plugin-kit/wire/json'
import type { Question, RunEvent } from './messages'
import { readSmallFile } from './read-small-file'

/** One turn, told in ACP's words. */
export interface ShownTurn {
  take: (event: RunEvent) => void
  /** The call as a person is asked about it. */
  describe: (question: Question) => ToolCallUpdate
  /** Without a run, the message was one of OpenClaw's slash commands. */
  hasRun: () => boolean
  failure: () => string | undefined
  wasCutOff: () => boolean
}

function diffsOf(tool: string, input: JsonObject): ToolCallContent[] {
  const path = textOf(input.path)
  if (!path) return []
  if (tool === 'write')
    return [
      {
        type: 'diff',
        path,
        oldText: readSmallFile(path),
        newText: textOf(input.content) ?? '',
      },
    ]
  return objectsOf(tool === 'edit' ? input.edits : []).map(({ oldText, newText }) => ({
    type: 'diff',
    path,
    oldText: textOf(oldText) ?? '',
    newText: textOf(newText) ?? '',
  }))
}

function titleOf(tool: string, { command, path, url }: JsonObject): string {
  return textOf(command) ?? [tool, textOf(path) ?? textOf(url) ?? []].flat().join(' ')
}

export function showTurn(send: (update: SessionUpdate) => void): ShownTurn {
  const diffs = new Map<string, ToolCallContent[]>()
  /** What has been shown of the model's reply, and whether that is all of it. */
  let shown = ''
  let isWhole = false
  let hasThought = false
  let hasRun = false
  let failure: string | undefined
  let lastReply: Extract<RunEvent, { type: 'replied' }> | undefined

  function say(text: string): void {
    if (isWhole || !text) return
    shown += text
    send({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } })
  }

  function think(text: string): void {
    if (isWhole || !text) return
    hasThought = true
    send({ sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text } })
  }

  /** What has been shown cannot be taken back. */
  function catchUp(text: string): void {
    if (text.startsWith(shown)) say(text.slice(shown.length))
  }

  function awaitReply(): void {
    shown = ''
    isWhole = false
    hasThought = false
  }

  function take(event: RunEvent): void {
    switch (event.type) {
      case 'started':
        hasRun = true
        failure = undefined
        return awaitReply()
      case 'failed':
        // OpenClaw words every refusal as a bad key. The reply has the real cause.
        failure = lastReply?.error ?? event.reason
        return
      case 'thought':
        return think(event.delta)
      case 'text':
        return say(event.delta)
      case 'rewritten':
        return catchUp(event.text)
      case 'replied':
        lastReply = event
        if (event.stopReason !== 'toolUse') return
        if (!hasThought) think(event.thinking)
        catchUp(event.text)
        isWhole = true
        return
      case 'called': {
        const { callId: toolCallId, tool: name, input: rawInput } = event
        awaitReply()
        // Pending, since the question that follows has the input unredacted.
        return send({
          sessionUpdate: 'tool_call',
          toolCallId,
          name,
          title: titleOf(name, rawInput),
          rawInput,
          status: 'pending',
        })
      }
      case 'returned': {
        const { callId: toolCallId, ok, output: text } = event
        const content: ToolCallContent[] = [
          { type: 'content', content: { type: 'text', text } },
          ...(diffs.get(toolCallId) ?? []),
        ]
        diffs.delete(toolCallId)
        return send({
          sessionUpdate: 'tool_call_update',
          toolCallId,
          status: ok ? 'completed' : 'failed',
          content,
        })
      }
    }
  }

  return {
    take,
    describe({ callId, tool, input }) {
      const content = diffsOf(tool, input)
      diffs.set(callId, content)
      return { toolCallId: callId, name: tool, title: titleOf(tool, input), rawInput: input, content }
    },
    hasRun: () => hasRun,
    failure: () => failure,
    wasCutOff: () => lastReply?.stopReason === 'length',
  }
}
