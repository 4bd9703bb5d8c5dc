import { agentSpecSchema } from '@paddock/contracts/agent-spec'
import type { FieldIssue } from '@paddock/contracts/errors'
import { closest } from 'fastest-levenshtein'
import { z } from 'zod'

const MAX_FAULTS = 20

/** The keys of each table. The top of the file is the table ''. */
const KNOWN_KEYS = new Map<string, string[]>([['', Object.keys(agentSpecSchema.shape)]])
for (const [table, schema] of Object.entries(agentSpecSchema.shape)) {
  const inner = schema instanceof z.ZodPrefault || schema instanceof z.ZodOptional ? schema.unwrap() : schema
  if (inner instanceof z.ZodObject) KNOWN_KEYS.set(table, Object.keys(inner.shape))
}

const TYPE_WORDS: Record<string, string> = {
  string: 'text in quotes',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list, such as ["a", "b"]',
  object: 'a table',
  record: 'a table',
}

function unknownKeyAdvice(table: string, key: string): string {
  const home = [...KNOWN_KEYS].find(([, keys]) => keys.includes(key))?.[0]
  if (home === '') return 'It belongs at the top of the file, above the first [table].'
  if (home) return `It belongs under [${home}].`
  return `The nearest known key is "${closest(key.slice(0, 100).toLowerCase(), KNOWN_KEYS.get(table) ?? [])}".`
}

function describe(issue: z.core.$ZodIssue): FieldIssue[] {
  const path = issue.path.join('.')
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.keys.slice(0, MAX_FAULTS).map((key) => ({
        path: path ? `${path}.${key}` : key,
        message: `Unknown key. ${unknownKeyAdvice(path, key)}`,
      }))
    case 'invalid_type': {
      if (issue.input === undefined) return [{ path, message: 'This is required. Add it.' }]
      const isOwnWording = !issue.message.startsWith('Invalid input')
      return [
        {
          path,
          message: isOwnWording
            ? issue.message
            : `This must be ${TYPE_WORDS[issue.expected] ?? issue.expected}.`,
        },
      ]
    }
    case 'invalid_value':
      return [
        { path, message: `Use one of: ${issue.values.map((value) => JSON.stringify(value)).join(', ')}.` },
      ]
    case 'invalid_key':
      return [{ path, message: issue.issues[0]?.message ?? issue.message }]
    default:
      return [{ path, message: issue.message }]
  }
}

/** Needs issues that were made with `reportInput`, to tell a missing key from a mistyped one. */
export function describeFaults(error: z.ZodError): FieldIssue[] {
  return error.issues.slice(0, MAX_FAULTS).flatMap(describe).slice(0, MAX_FAULTS)
}
