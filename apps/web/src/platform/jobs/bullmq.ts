import { type Job as QueuedJob, Queue, Worker, createPostgresBackend } from 'bullmq'
import type { Log } from '../log'
import type { JobQueue } from './job'

const QUEUE = 'paddock'
const CONCURRENCY = 8

export type JobBackend = { redisUrl: string; namespace: string } | { databaseUrl: string }

export interface JobRunner extends JobQueue {
  work: (run: (name: string, id: string) => Promise<void>) => void
  close: () => Promise<void>
}

/** BullMQ on Redis, or on its Postgres back end when there is none. */
export async function openJobRunner(backend: JobBackend, log: Log): Promise<JobRunner> {
  const onError = (error: unknown): void => log.debug({ err: error }, 'The job queue failed')
  const queue =
    'redisUrl' in backend
      ? new Queue(QUEUE, {
          connection: { url: backend.redisUrl, enableOfflineQueue: false },
          prefix: backend.namespace,
        })
      : new Queue(
          QUEUE,
          { connection: { connectionString: backend.databaseUrl, migrate: true } },
          createPostgresBackend,
        )
  queue.on('error', onError)
  await queue.waitUntilReady()
  let closeWorker = async (): Promise<void> => {}

  return {
    enqueue(name, id, runAt) {
      const delay = runAt ? Math.max(0, runAt.getTime() - Date.now()) : 0
      // One id per row, so that sweepers on several servers queue it once. A timed job has its own.
      const jobId = [name, id, runAt?.getTime()].filter(Boolean).join('_')
      queue.add(name, id, { jobId, delay, removeOnComplete: true, removeOnFail: true }).catch(onError)
    },
    work(run) {
      const process = (job: QueuedJob<string>): Promise<void> => run(job.name, job.data)
      const worker =
        'redisUrl' in backend
          ? new Worker(QUEUE, process, {
              connection: { url: backend.redisUrl },
              prefix: backend.namespace,
              concurrency: CONCURRENCY,
            })
          : new Worker(
              QUEUE,
              process,
              { connection: { connectionString: backend.databaseUrl }, concurrency: CONCURRENCY },
              createPostgresBackend,
            )
      worker.on('error', onError)
      worker.on('failed', (job, err) =>
        log.error({ err, job: job?.id }, 'A job failed; the sweeper will retry it'),
      )
      closeWorker = () => worker.close(true)
    },
    async close() {
      await closeWorker()
      await queue.close()
    },
  }
}
