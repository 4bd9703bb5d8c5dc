import { PaddockError } from '@paddock/contracts/errors'
import type { Redis } from 'ioredis'
import {
  type RateLimiterAbstract,
  RateLimiterMemory,
  RateLimiterRedis,
  RateLimiterRes,
} from 'rate-limiter-flexible'

export interface RateLimit {
  name: string
  attempts: number
  minutes: number
}

export interface Limiter {
  /** Counts one attempt, or throws. Returns the function that takes it back, for limits on failures only. */
  consume: (limit: RateLimit, key: string) => Promise<() => Promise<void>>
}

/** With Redis, all servers count together; while it is away, each counts alone. */
export function createLimiter(redis: Redis | undefined, namespace: string): Limiter {
  const limiters = new Map<RateLimit, RateLimiterAbstract>()
  const create = ({ name, attempts, minutes }: RateLimit): RateLimiterAbstract => {
    const options = { keyPrefix: `${namespace}:limit:${name}`, points: attempts, duration: minutes * 60 }
    const memory = new RateLimiterMemory(options)
    return redis ? new RateLimiterRedis({ ...options, storeClient: redis, insuranceLimiter: memory }) : memory
  }

  return {
    async consume(limit, key) {
      const limiter = limiters.get(limit) ?? create(limit)
      limiters.set(limit, limiter)
      try {
        await limiter.consume(key)
        return async () => {
          await limiter.reward(key)
        }
      } catch (refusal) {
        if (!(refusal instanceof RateLimiterRes)) throw refusal
        const minutes = Math.ceil(refusal.msBeforeNext / 60_000)
        throw new PaddockError('rate_limited', `Too many attempts. Try again in ${minutes} min.`)
      }
    },
  }
}
