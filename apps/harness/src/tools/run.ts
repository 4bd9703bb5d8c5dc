import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import * as z from 'zod'
import { cappedOutput } from './capped-output'
import { killTree } from './kill-tree'
import { MAX_OUTPUT, type Tool, type ToolResult, defineTool } from './tool'

/** Linux takes no single argument of 128 KB or more. */
const MAX_COMMAND_BYTES = 120_000
const STATUS_DIGITS = 3

/**
 * `cat` gives the command a real pipe: Node's are sockets, on which `> /dev/stderr` fails.
 * The trailer marks the end of the output exactly, even when a background job keeps the pipe open.
 */
const WRAPPER = String.raw`{
  "$(command -v bash || echo /bin/sh)" -c "$1"
  printf '\036%s%03d' "$PADDOCK_RUN_ID" "$?"
} 2>&1 | cat`

export function runTool(cwd: string, maxTimeoutMs: number): Tool {
  return defineTool({
    name: 'run',
    kind: 'execute',
    description:
      'Runs a bash command in the project folder and returns its output and exit code. Each call has a new shell ' +
      'and no stdin. The middle of long output is left out. To keep a server running, start it in the ' +
      'background: `command > /tmp/name.log 2>&1 &`.',
    input: z.object({
      command: z.string().min(1),
      timeout: z
        .number()
        .optional()
        .describe(`In seconds. The default and the most is ${maxTimeoutMs / 1000}.`),
    }),
    title: ({ command }) => command,
    prepare({ command, timeout = 0 }) {
      if (Buffer.byteLength(command) > MAX_COMMAND_BYTES) {
        throw new Error('The command is longer than 120 KB. Write it to a file and run that.')
      }
      const timeoutMs = timeout > 0 ? Math.min(timeout * 1000, maxTimeoutMs) : maxTimeoutMs
      return { run: (signal) => runCommand(command, cwd, timeoutMs, signal) }
    },
  })
}

function runCommand(
  command: string,
  cwd: string,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<ToolResult> {
  signal.throwIfAborted()
  const id = randomUUID()
  const trailer = Buffer.from(`\x1e${id}`)
  const child = spawn('/bin/sh', ['-c', WRAPPER, 'sh', command], {
    cwd,
    env: { ...process.env, PADDOCK_RUN_ID: id },
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  })

  return new Promise((resolve) => {
    const output = cappedOutput(MAX_OUTPUT)
    /** The last bytes read, held back because they may be the start of the trailer. */
    let held = Buffer.alloc(0)

    function read(chunk: Buffer): void {
      const bytes = Buffer.concat([held, chunk])
      const at = bytes.indexOf(trailer)
      const statusAt = at + trailer.length
      if (at === -1 || bytes.length < statusAt + STATUS_DIGITS) {
        const keep = -(trailer.length + STATUS_DIGITS)
        output.add(bytes.subarray(0, keep))
        held = bytes.subarray(keep)
        return
      }
      held = bytes.subarray(0, at)
      const status = Number(bytes.toString('latin1', statusAt, statusAt + STATUS_DIGITS))
      finish(`Exit code ${status}`, status !== 0)
    }

    function finish(ending: string, failed: boolean): void {
      clearTimeout(timer)
      signal.removeEventListener('abort', cancel)
      // The pipe goes on draining, so that a background job neither blocks nor dies on its next write.
      child.stdout.off('data', read).resume()
      child.off('close', closed)
      output.add(held)
      resolve({ text: `${output.text().trimEnd()}\n[${ending}]`.replace(/^\n/, ''), failed })
    }

    function kill(ending: string): void {
      if (child.pid) killTree(child.pid, id)
      finish(ending, true)
    }

    const cancel = (): void => kill('Stopped, because the turn was cut short')
    const closed = (): void => finish(`The shell was ended by ${child.signalCode ?? 'a signal'}`, true)
    const timer = setTimeout(() => kill(`Killed at its time limit of ${timeoutMs / 1000} s`), timeoutMs)
    signal.addEventListener('abort', cancel)
    child.stdout.on('data', read)
    child.on('close', closed)
    child.on('error', (error) => finish(`Could not start a shell in ${cwd}: ${error.message}`, true))
  })
}
