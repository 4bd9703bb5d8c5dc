import { mkdir } from 'node:fs/promises'
import { homedir } from 'node:os'
import { resolve } from 'node:path'

/** A shell leaves `~` alone in quotes and after `--flag=`, and a service file never expands it. */
export function absolutePath(path: string): string {
  return resolve(path.replace(/^~(?=\/|$)/, homedir))
}

/** An empty variable counts as unset. */
export function setting(name: string): string | undefined {
  return process.env[name]?.trim() || undefined
}

export function homePath(): string {
  return absolutePath(setting('PADDOCK_HOME') ?? '~/.paddock')
}

export async function makeHome(): Promise<string> {
  const home = homePath()
  await mkdir(home, { recursive: true, mode: 0o700 }).catch(async (cause: unknown) => {
    const { PaddockError, messageOf } = await import('@paddock/contracts/errors')
    const message = `${home} cannot be made (${messageOf(cause)}). Set PADDOCK_HOME to a folder of yours.`
    throw new PaddockError('invalid', message, { cause })
  })
  return home
}
