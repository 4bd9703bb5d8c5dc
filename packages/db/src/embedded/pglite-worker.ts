import { parentPort, workerData } from 'node:worker_threads'
import { type PgliteOptions, servePglite } from './serve-pglite'

// PGlite computes on the thread that calls it. Here, a long query stalls no HTTP request.
const close = await servePglite(workerData as PgliteOptions)
parentPort?.once('message', () => void close().then(() => process.exit(0)))
parentPort?.postMessage('ready')
