import { PaddockError, messageOf } from '@paddock/contracts/errors'
import type { Command } from 'commander'
import { printIdentity } from '../account/print-identity'
import { connect, serverAt } from '../api/client'
import { forgetCredentials, readCredentials, saveCredentials } from '../api/credentials'
import { failureOf } from '../api/failure'
import { isApiToken } from '../api/request'
import { signIn } from '../api/sign-in'
import { makeHome, setting } from '../machine/home'
import { serverUrl } from '../terminal/arguments'
import { note, printResult } from '../terminal/output'
import { canAsk, confirm } from '../terminal/prompts'
import { alignRows, localTime, printList } from '../terminal/table'
import { UsageError } from '../terminal/usage-error'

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
  if (isApiToken(setting('PADDOCK_TOKEN') ?? ''))
    note(
      'That API token goes on working. Unset PADDOCK_TOKEN, and end it with `paddock token revoke` from a sign-in.',
    )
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

async function showAccount(): Promise<void> {
  const { api } = await connect()
  const [{ user }, security] = await Promise.all([api.account.me.query(), api.account.security.query()])
  const facts = alignRows([
    ['Name', user.name],
    ['Email', user.email],
    ['Password', security.hasPassword ? 'set' : 'none'],
    ['Two-factor', security.twoFactor ? `on; recovery codes left: ${security.recoveryCodesLeft}` : 'off'],
    ...security.identities.map(({ issuer, linkedAt }) => [
      'Single sign-on',
      `${issuer}, since ${localTime(linkedAt)}`,
    ]),
  ])
  printResult({ ...user, ...security }, facts)
}

async function rename(name: string): Promise<void> {
  const { api } = await connect()
  await api.account.rename.mutate({ name })
  const { user } = await api.account.me.query()
  printResult(user, `Your name is now ${user.name}.`)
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
    .option('--password-stdin', 'read the password from stdin, and any two-factor code from the next line')
    .action(login)
  program.command('logout').description('End the sign-in that is stored on this machine.').action(logout)
  program
    .command('whoami')
    .description('Show the server and the account in use.')
    .action(async () => printIdentity(await connect()))

  const account = program.command('account').description('See and change your account.')
  account
    .command('show')
    .description('Show your name, and the ways in which you can sign in.')
    .action(showAccount)
  account
    .command('rename')
    .description('Change the name that others see.')
    .argument('<name>', 'the new name')
    .action(rename)

  const session = program.command('session').description('See and end your sign-ins.')
  session.command('list').description('List your sign-ins, in browsers and CLIs.').action(listSessions)
  session
    .command('revoke')
    .description('End a sign-in.')
    .argument('<id>', 'from `paddock session list`')
    .action(revokeSession)
}
