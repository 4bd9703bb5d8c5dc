import { createHash } from 'node:crypto'
import { typeOf } from './wire-messages'

/** Each length of an `IN` list is a statement of its own, so there has to be an end. */
const MAX_STATEMENTS = 2000
const MAX_SQL = 20_000
const FLUSH = Buffer.from([0x48, 0, 0, 0, 4])
const PARSE_COMPLETE = Buffer.from([0x31, 0, 0, 0, 4])

/** Parsing and planning are half of what PGlite spends on a query. A statement goes by its text, whoever prepares it. */
export function createStatementNamer(): (query: { sql: string }) => string {
  const names = new Map<string, string>()
  return ({ sql }) => {
    if (!names.has(sql) && names.size < MAX_STATEMENTS && sql.length <= MAX_SQL)
      names.set(sql, createHash('sha256').update(sql).digest('base64url'))
    return names.get(sql) ?? ''
  }
}

type Exec = (message: Buffer) => Promise<Buffer>

/** Each client prepares its statements for itself, but they all have one session, which takes a name only once. */
export function shareStatements(exec: Exec): Exec {
  const prepared = new Set<string>()
  return async (message) => {
    const name = typeOf(message) === 'P' ? message.toString('latin1', 5, message.indexOf(0, 5)) : ''
    if (!name) return exec(message)
    if (prepared.has(name)) return PARSE_COMPLETE
    // Postgres keeps its answer back until it is told to flush.
    const answer = Buffer.concat([await exec(message), await exec(FLUSH)])
    if (typeOf(answer) === typeOf(PARSE_COMPLETE)) prepared.add(name)
    return answer
  }
}
