import { execFile } from 'node:child_process'
import { promisify } from 'node:util'

/** Rejects when git is missing. */
export async function gitVersion(): Promise<string> {
  return (await promisify(execFile)('git', ['--version'])).stdout.trim()
}
