import { PrismaPg } from '@prisma/adapter-pg'
import { createStatementNamer } from './embedded/shared-statements'
import { PrismaClient } from './generated/client'

/** `prepare` is for the embedded database alone: a pooler in front of PostgreSQL may not keep prepared statements. */
export function createClient(
  url: string,
  onError: (error: Error) => void,
  { prepare = false } = {},
): PrismaClient {
  // Prisma sends times without an offset, and Postgres reads those in the session's zone.
  const pool = {
    connectionString: url,
    max: 10,
    connectionTimeoutMillis: 30_000,
    options: '-c TimeZone=UTC',
    application_name: 'paddock',
  }
  return new PrismaClient({
    adapter: new PrismaPg(pool, {
      onPoolError: onError,
      onConnectionError: onError,
      statementNameGenerator: prepare ? createStatementNamer() : undefined,
    }),
    transactionOptions: { maxWait: 30_000, timeout: 30_000 },
  })
}
