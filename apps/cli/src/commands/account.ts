import { PaddockError, messageOf } from '@paddock/contracts/errors'
import type { Command } from 'commander'
import { type Server, connect, serverAt } from '../api/client'
import { forgetCredentials, readCredentials, saveCredentials } from '../api/credentials'
import { failureOf } from '../api/failure'
import { signIn } from '../api/sign-in'
import { makeHome, setting } from '../machine/home'
import { serverUrl } from '../terminal/arguments'
import { note, printResult } from '../terminal/output'
import { askSecret, canAsk, confirm } from '../terminal/prompts'
import { readSecret } from '../terminal/read-input'
import { localTime, printList } from '../terminal/table'
import { UsageError } from '../terminal/usage-error'

async function printIdentity({ api, url }: Server): Promise<void> {
  const me = await api.account.me.query()
  const role = me.team ? `, ${me.team.role} of team ${me.team.name}` : ''
  printResult({ url, ...me }, `Signed in to ${url} as ${me.user.email}${role}.`)
}

function warnOfOverride(): void {
  const set = ['PADDOCK_URL', 'PADDOCK_TOKEN'].filter(setting)
  if (set.length > 0) note(`The environment comes before a stored sign-in, and it sets ${set.join(' and ')}.`)
}

async function login(url: string, options: { email?: string; passwordStdin?: boolean }): Promise<void> {
  const { email, passwordStdin } = options
  if (email === undefined ? passwordStdin : !passwordStdin && !canAsk()) {
    throw new UsageError('Give --email and --password-stdin together, or neither to approve in the browser.')
  }
  await makeHome()
  const credentials = { url, token: await signIn(url, email) }
  await saveCredentials(credentials)
  await printIdentity(serverAt(credentials))
  warnOfOverride()
}

async function logout(): Promise<void> {
  const stored = await readCredentials()
  warnOfOverride()
  if (!stored) return printResult({ url: null }, 'No sign-in is stored on this machine.')
  await forgetCredentials()
  try {
    await serverAt(stored).api.account.signOut.mutate()
  } catch (cause) {
    if (failureOf(cause)?.code !== 'unauthenticated') {
      const cure =
        'The sign-in is gone from this machine. End it on the server with `paddock session revoke`.'
      throw new PaddockError('unavailable', `${messageOf(cause)}\n${cure}`, { cause })
    }
  }
  printResult({ url: stored.url }, `Signed out of ${stored.url}.`)
}

async function readPasswords(): Promise<{ current: string; password: string }> {
  if (!canAsk()) {
    const [current = '', password, ...more] = (await readSecret('password')).split(/\r?\n/)
    if (password && more.length === 0) return { current, password }
    throw new UsageError('Pipe in two lines: the current password, then the new one.')
  }
  const current = await askSecret('Current password')
  const password = await askSecret('New password')
  if (password === (await askSecret('New password again'))) return { current, password }
  throw new PaddockError('invalid', 'The two new passwords differ, so nothing was changed. Try again.')
}

async function changePassword(): Promise<void> {
  const { api } = await connect()
  await api.account.changePassword.mutate(await readPasswords())
  printResult({ changed: true }, 'The password is changed, and your other sign-ins have ended.')
}

async function listSessions(): Promise<void> {
  const { api } = await connect()
  printList(
    await api.account.sessions.query(),
    {
      ID: (session) => session.id,
      KIND: (session) => (session.current ? `${session.kind} (this one)` : session.kind),
      'LAST USED': (session) => localTime(session.lastUsedAt),
      FROM: (session) => session.address,
      CLIENT: (session) => session.label,
    },
    'There are no sign-ins.',
  )
}

async function revokeSession(id: string): Promise<void> {
  const { api } = await connect()
  await confirm(`End the sign-in ${id}`)
  await api.account.revokeSession.mutate({ id })
  printResult({ id }, 'That sign-in has ended.')
}

export function addCommands(program: Command): void {
  program
    .command('login')
    .summary('Sign in to a server.')
    .description('Sign in to a server. Without flags, it prints a link to approve in the browser.')
    .argument('<url>', "the server's URL", serverUrl)
    .option('--email <email>', 'sign in with a password instead')
    .option('--password-stdin', 'read the password from stdin')
    .action(login)
  program.command('logout').description('End the sign-in that is stored on this machine.').action(logout)
  program
    .command('whoami')
    .description('Show the server and the account in use.')
    .action(async () => printIdentity(await connect()))
  program
    .command('password')
    .summary('Change your password.')
    .description(
      'Change your password. With no terminal, it reads the current and the new one from stdin, a line each.',
    )
    .action(changePassword)

  const session = program.command('session').description('See and end your sign-ins.')
  session.command('list').description('List your sign-ins, in browsers and CLIs.').action(listSessions)
  session
    .command('revoke')
    .description('End a sign-in.')
    .argument('<id>', 'from `paddock session list`')
    .action(revokeSession)
}
