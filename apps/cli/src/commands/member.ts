import { ROLES } from '@paddock/contracts/access'
import type { Command } from 'commander'
import { connect } from '../api/client'
import { canonical, oneOf } from '../terminal/arguments'
import { handoverText } from '../terminal/describe-team'
import { note, printResult } from '../terminal/output'
import { confirm } from '../terminal/prompts'
import { localTime, printList } from '../terminal/table'

const ROLE_HELP = 'owner, admin, member or viewer'

async function list(): Promise<void> {
  const { api } = await connect()
  printList(
    await api.members.list.query(),
    {
      EMAIL: (member) => member.email,
      ROLE: (member) => member.role,
      JOINED: (member) => localTime(member.joinedAt),
      'TWO-FACTOR': ({ twoFactor }) => (twoFactor === null ? null : twoFactor ? 'on' : 'off'),
      NAME: (member) => member.name,
    },
    'The team has no members.',
  )
}

async function invite(email: string, options: { role: string; expires: string }): Promise<void> {
  const { api } = await connect()
  const issued = await api.members.invite.mutate({ email, ...options })
  if (issued.mailError) note(`The mail could not be sent (${issued.mailError}).`)
  note(
    `${issued.mailed ? 'This link was mailed to' : 'Send this link to'} ${issued.email}. It makes them ${issued.role}, and works ` +
      `once, until ${localTime(issued.expiresAt)}, in a browser or with \`paddock team join\`.`,
  )
  if (issued.localOnly)
    note(
      'Only the server’s machine can reach that address. For others, start with --host and set PADDOCK_PUBLIC_URL.',
    )
  printResult(issued, issued.url)
}

async function listInvitations(): Promise<void> {
  const { api } = await connect()
  printList(
    await api.members.invitations.query(),
    {
      EMAIL: (invitation) => invitation.email,
      ROLE: (invitation) => invitation.role,
      EXPIRES: ({ expired, expiresAt }) => (expired ? 'expired' : localTime(expiresAt)),
      'INVITED BY': (invitation) => invitation.invitedBy,
    },
    'No invitation is open. `paddock member invite EMAIL` makes one.',
  )
}

async function uninvite(email: string): Promise<void> {
  const { api } = await connect()
  await api.members.revokeInvitation.mutate({ email })
  printResult({ email }, `The invitation of ${email} no longer works.`)
}

async function setRole(email: string, role: string): Promise<void> {
  const { api } = await connect()
  await api.members.setRole.mutate({ email, role })
  printResult({ email, role }, `The role of ${email} is now ${role}.`)
}

async function remove(email: string, { to }: { to?: string }): Promise<void> {
  const { api } = await connect()
  await confirm(`Remove ${email}, revoke their nodes and tokens, and hand their agents to ${to ?? 'you'}`)
  const handover = await api.members.remove.mutate({ email, to })
  printResult({ email, ...handover }, [`Removed ${email}.`, ...handoverText(handover)].join('\n'))
}

export function addCommands(program: Command): void {
  const member = program.command('member').description('Invite and remove people, and set their roles.')
  const byEmail = (name: string): Command =>
    member.command(name).argument('<email>', "the person's email", canonical)

  member.command('list').description("List the team's members.").action(list)
  byEmail('invite')
    .description('Print a one-use link with which someone joins, and mail it if the server sends mail.')
    .option('--role <role>', ROLE_HELP, oneOf(ROLES), 'member')
    .option('--expires <duration>', 'how long the link works, up to 30d', '7d')
    .action(invite)
  member
    .command('invitations')
    .description('List the invitations that were neither used nor revoked.')
    .action(listInvitations)
  byEmail('uninvite').description('Revoke an invitation.').action(uninvite)
  byEmail('role')
    .description("Set a member's role.")
    .argument('<role>', ROLE_HELP, oneOf(ROLES))
    .action(setRole)
  byEmail('remove')
    .description("End a member's sign-ins, tokens and nodes, and hand what they owned to an admin.")
    .option('--to <email>', 'the admin who gets it; default: you')
    .action(remove)
}
