import type { Platform } from '../platform'
import type { JobRunner } from './bullmq'
import type { Job } from './job'

/** Housekeeping waits this long after a start, so that it is not in the way of the first requests. */
const SETTLE_MS = 60_000

/** Works the queue, and sweeps for due rows, until the returned function is called. */
export function runJobs(platform: Platform, runner: JobRunner, jobs: Job[]): () => void {
  runner.work(async (name, id) => jobs.find((job) => job.name === name)?.run(platform, id))

  const sweep = async (job: Job): Promise<void> => {
    try {
      for (const id of await job.due(platform)) runner.enqueue(job.name, id)
    } catch (err) {
      platform.log.warn({ err, job: job.name }, 'A sweep failed')
    }
  }
  // Plain timers, not BullMQ's schedulers, which would vanish if Redis were emptied.
  const timers = jobs.flatMap((job) => {
    const run = (): void => void sweep(job)
    return [setInterval(run, job.everyMs), setTimeout(run, job.everyMs > SETTLE_MS ? SETTLE_MS : 0)]
  })
  return () => timers.forEach(clearTimeout)
}
