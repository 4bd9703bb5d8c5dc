import { missing } from './programs'
import { startPostgres, startRedis } from './services'

/** Vitest's global set-up: one PostgreSQL and one Redis for the run. Each stack gets a database of its own. */
export default async function setup() {
  if (missing('initdb', 'postgres', 'redis-server')) return undefined
  const [postgres, redis] = await Promise.all([startPostgres(), startRedis()])
  process.env.TEST_POSTGRES_URL = postgres.url
  process.env.TEST_REDIS_URL = redis.url
  return () => Promise.all([postgres.stop(), redis.stop()])
}
