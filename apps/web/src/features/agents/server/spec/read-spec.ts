import { type AgentSpec, agentSpecSchema } from '@paddock/contracts/agent-spec'
import { type FieldIssue, PaddockError } from '@paddock/contracts/errors'
import { LIMITS, byteLength, formatBytes } from '@paddock/contracts/limits'
import { TomlError, parse, stringify } from 'smol-toml'
import { describeFaults } from './describe-faults'
import { keyLines } from './key-lines'

const MAX_DEPTH = 16

/** What a chat window or a word processor does to a spec, which the parser's own words would not reveal. */
const PASTING_FAULTS: [RegExp, string][] = [
  [/[“”‘’]/, 'Use straight quotes, not curly ones.'],
  [/\u00A0/, 'The line holds a non-breaking space. Type it again as a plain one.'],
  [/^\s*```/, 'Take out the ``` lines around it.'],
]

/** A spec comes as the text of a file, or as the same keys from a form. */
export type SpecSubmission = { source: string } | { spec: Record<string, unknown> }

export interface ReadSpec {
  spec: AgentSpec
  /** TOML, with the author's comments if it came as text. */
  source: string
  /** A refusal of this spec that says, for a file, which line each fault is on. */
  refuse: (faults: FieldIssue[]) => PaddockError
}

export function readSpec(submission: SpecSubmission): ReadSpec {
  const fromFile = 'source' in submission
  const source = fromFile
    ? submission.source.replace(/^\uFEFF/, '').replaceAll(/\r\n?/g, '\n')
    : toToml(submission.spec)
  if (byteLength(source) > LIMITS.specBytes) {
    throw new PaddockError('too_large', `A spec may be at most ${formatBytes(LIMITS.specBytes)}.`)
  }
  const refuse = (faults: FieldIssue[]): PaddockError => {
    const lineOf = fromFile ? keyLines(source) : () => undefined
    return refusal(faults.map((fault) => ({ ...fault, line: lineOf(fault.path) })))
  }

  const parsed = agentSpecSchema.safeParse(parseToml(source), { reportInput: true })
  if (!parsed.success) throw refuse(describeFaults(parsed.error))
  return { spec: parsed.data, source, refuse }
}

/** The keys that a spec's author wrote, without the defaults. */
export function parseToml(source: string): Record<string, unknown> {
  if (source.includes('\0')) {
    throw new PaddockError('invalid', 'The spec holds NUL bytes, as a UTF-16 file does. Save it as UTF-8.')
  }
  try {
    return parse(source, { maxDepth: MAX_DEPTH })
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    const [reason] = error.message.replace('Invalid TOML document: ', '').split('\n')
    const line = source.split('\n')[error.line - 1] ?? ''
    const hint = PASTING_FAULTS.find(([mark]) => mark.test(line))?.[1] ?? ''
    throw refusal([
      { path: '', line: error.line, message: `This is not valid TOML: ${reason}. ${hint}`.trim() },
    ])
  }
}

function toToml(spec: Record<string, unknown>): string {
  try {
    return stringify(spec, { maxDepth: MAX_DEPTH })
  } catch (cause) {
    throw new PaddockError('invalid', 'The spec holds a null in a list, or is nested too deeply.', { cause })
  }
}

function refusal(issues: FieldIssue[]): PaddockError {
  const lines = issues.map(({ line, path, message }) =>
    [line && `line ${line}`, path, message].filter(Boolean).join(': '),
  )
  return new PaddockError('invalid', lines.join('\n'), { issues })
}
