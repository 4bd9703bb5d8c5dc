import { TOKEN_SCOPES } from '@paddock/contracts/access'
import type { Command } from 'commander'
import { connect } from '../api/client'
import { oneOf } from '../terminal/arguments'
import { personText } from '../terminal/describe-team'
import { note, printResult } from '../terminal/output'
import { localTime, printList } from '../terminal/table'

const SCOPE_HELP = Object.entries(TOKEN_SCOPES)
  .map(([scope, meaning]) => `${scope}: ${meaning}`)
  .join(' ')

async function create(name: string, options: { scope: string; expires: string }): Promise<void> {
  const { api, url } = await connect()
  const made = await api.tokens.create.mutate({ name, ...options })
  note(
    `This token is shown once, and works until ${localTime(made.expiresAt)}. Use it as PADDOCK_TOKEN, with PADDOCK_URL=${url}`,
  )
  printResult(made, made.token)
}

async function list(): Promise<void> {
  const { api } = await connect()
  printList(
    await api.tokens.list.query(),
    {
      NAME: (token) => token.name,
      SCOPE: (token) => token.scope,
      OWNER: (token) => personText(token.owner),
      EXPIRES: ({ expired, expiresAt }) => (expired ? 'expired' : localTime(expiresAt)),
      'LAST USED': ({ lastUsedAt }) => (lastUsedAt ? localTime(lastUsedAt) : 'never'),
      ID: (token) => token.id,
    },
    'There are no API tokens. `paddock token create NAME --scope chat` makes one.',
  )
}

async function revoke(token: string): Promise<void> {
  const { api } = await connect()
  await api.tokens.revoke.mutate({ token })
  printResult({ revoked: token }, `Revoked token ${token}.`)
}

export function addCommands(program: Command): void {
  const token = program
    .command('token')
    .description('Make and revoke API tokens, for scripts and other programs.')
  token
    .command('create')
    .description('Print a new token, once. It acts as you in this team, within its scope.')
    .argument('<name>', 'what it is for')
    .requiredOption('--scope <scope>', SCOPE_HELP, oneOf(Object.keys(TOKEN_SCOPES)))
    .option('--expires <duration>', 'how long it works, up to 366d', '90d')
    .action(create)
  token.command('list').description("List your tokens, and for an admin everyone's.").action(list)
  token
    .command('revoke')
    .description('Revoke a token, at once.')
    .argument('<name-or-id>', "the name of one of yours, or any token's id")
    .action(revoke)
}
