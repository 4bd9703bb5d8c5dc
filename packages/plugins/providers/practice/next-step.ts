import { type JsonObject, objectOf, objectsOf, textOf } from '@paddock/plugin-kit/wire/json'

const LABEL = '_Practice provider: a script, not a model._'

// No reply starts a line with "$ " outside a result: a harness may send a reply back as a user's message.
const HOW_TO_USE =
  'Send a line that starts with `$ `, such as `$ ls -la`, and I will run it in the sandbox and show the ' +
  'result. Several such lines run one after another. For real answers, add a provider that has a model.'
const NO_TOOLS =
  'This request offers no tools, so nothing was run. A script cannot summarise a conversation or answer ' +
  'questions, and it needs nothing from earlier messages to go on.'
const NO_RUN_TOOL = 'This harness has no `run` tool, so nothing was run. Use the built-in harness.'

export interface Step {
  text: string
  /** For the `run` tool. */
  command?: string
}

/** What the script says to a Chat Completions request. It keeps no state: the results so far mark its place. */
export function nextStep(request: JsonObject): Step {
  const messages = objectsOf(request.messages)
  const latest = messages.findLastIndex((message) => message.role === 'user')
  const commands = commandsIn(contentOf(messages[latest]))
  const results = messages
    .slice(latest + 1)
    .filter((message) => message.role === 'tool')
    .map(contentOf)
  const tools = request.tool_choice === 'none' ? [] : objectsOf(request.tools)
  const canRun = tools.some((tool) => objectOf(tool.function).name === 'run')

  const command = commands[results.length]
  if (canRun && command !== undefined) return { text: say(`Running ${inlineCode(command)}.`), command }
  if (commands.length > 0 && results.length > 0) {
    return { text: say(commands.map((each, index) => report(each, results[index])).join('\n\n')) }
  }
  if (tools.length === 0) return { text: say(`${NO_TOOLS}\n\n${HOW_TO_USE}`) }
  return { text: say(commands.length > 0 ? NO_RUN_TOOL : HOW_TO_USE) }
}

function say(text: string): string {
  return `${LABEL}\n\n${text}`
}

function contentOf(message: JsonObject | undefined): string {
  const parts = objectsOf(message?.content).map((part) => textOf(part.text) ?? '')
  return textOf(message?.content) ?? parts.join('\n')
}

function commandsIn(text: string): string[] {
  return text
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter((line) => /^\$\s/.test(line))
    .map((line) => line.slice(1).trim())
}

function report(command: string, result: string | undefined): string {
  if (result === undefined) return `${inlineCode(command)} was not run.`
  const fence = backticksAround(result, 3)
  return `Result of ${inlineCode(command)}:\n\n${fence}text\n${result.trimEnd()}\n${fence}`
}

function inlineCode(text: string): string {
  const ticks = backticksAround(text, 1)
  return ticks.length > 1 ? `${ticks} ${text} ${ticks}` : `${ticks}${text}${ticks}`
}

/** Longer than any run of backticks in the text, so that the text cannot close it. */
function backticksAround(text: string, least: number): string {
  const runs: string[] = text.match(/`+/g) ?? []
  return '`'.repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), least))
}
