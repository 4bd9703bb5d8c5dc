import type { StoredEvent } from '@paddock/contracts/thread-events'
import { audit } from '@/platform/audit'
import type { MemberScope } from '@/platform/authz/authorize'
import { download } from '@/platform/http/download'
import { findThread } from './find-thread'
import { readEvents } from './read-events'
import { threadViewer } from './thread-view'

/** A fence that nothing in the text can close. */
function fenced(text: string): string {
  const longest = [...text.matchAll(/`+/g)].reduce((most, [run]) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${text}\n${fence}`
}

/** One line that means nothing to Markdown. */
const plain = (text: string): string =>
  text.replaceAll(/\s+/g, ' ').replaceAll(/[\\`*_[\]<>&#!|~]/g, String.raw`\$&`)

/** Messages are fenced too, so that none can pose as another speaker's, or load anything when it is opened. */
function markdownOf(event: StoredEvent, agent: string): string | null {
  switch (event.type) {
    case 'user_message': {
      const attached = event.attachments.map(({ name }) => `\n\nAttached: ${plain(name)}`).join('')
      return `## ${plain(event.author.name)}, ${event.at}\n\n${fenced(event.text)}${attached}`
    }
    case 'assistant_message':
      return `### ${plain(agent)}\n\n${fenced(event.text)}`
    case 'tool_call':
      return `Called ${plain(event.tool)}:\n\n${fenced(JSON.stringify(event.input ?? null, null, 2))}`
    case 'tool_result':
      return `${event.ok ? 'Result' : 'Failed'}:\n\n${fenced(event.output)}`
    case 'permission_answer':
      return `Approval: ${event.outcome}${event.by ? ` by ${plain(event.by.name)}` : ''}.`
    case 'file':
      return `Sent the file ${plain(event.name)}.`
    case 'notice':
      return `Notice: ${plain(event.text)}`
    case 'turn_end':
      return event.status === 'completed'
        ? null
        : `The turn ended: ${event.status}. ${plain(event.reason ?? '')}`
    default:
      return null
  }
}

/** `json` has every stored event. `md` is for reading. */
export async function exportThread(scope: MemberScope, id: string, format: 'md' | 'json'): Promise<Response> {
  const { agent, name, title, owner } = (await threadViewer(scope))(await findThread(scope, { id }))
  await audit(scope, 'thread.export', agent, { thread: id, format })

  async function* events(): AsyncGenerator<StoredEvent> {
    for (let page = await readEvents(scope, id, { after: 0 }); page.length > 0;) {
      yield* page
      page = await readEvents(scope, id, { after: page.at(-1)?.seq })
    }
  }
  async function* json(): AsyncGenerator<string> {
    yield `{"thread":${JSON.stringify({ id, agent, name, title, owner })},"events":[`
    for await (const event of events()) yield `${event.seq > 1 ? ',' : ''}\n${JSON.stringify(event)}`
    yield '\n]}\n'
  }
  async function* markdown(): AsyncGenerator<string> {
    yield `# ${plain(title || name)}\n`
    for await (const event of events()) {
      const text = markdownOf(event, agent)
      if (text) yield `\n${text}\n`
    }
  }
  const file = `${agent}-${name}`.replaceAll(/[/\\]/g, '-')
  return format === 'json'
    ? download(`${file}.json`, 'application/json', json())
    : download(`${file}.md`, 'text/markdown', markdown())
}
