import type { Command } from 'commander'
import { connect } from '../api/client'
import { repeated } from '../terminal/arguments'
import { flags } from '../terminal/flags'
import { note, print, printJson, printResult } from '../terminal/output'
import { localTime, printList } from '../terminal/table'
import { visibleExactly, visibleLine } from '../terminal/visible'
import { approvalLines } from '../turn/describe-approval'

const ID_HELP = 'from `paddock approval list`'

async function list(): Promise<void> {
  const { api } = await connect()
  const approvals = await api.approvals.list.query()
  if (flags.json) return printJson(approvals)
  if (approvals.length === 0) return note('Nothing is waiting for an approval.')
  const blocks = approvals.map((approval) => {
    const { id, agent, thread, tool, askedBy, canAnswer, alwaysRules, expiresAt } = approval
    const always = alwaysRules.length > 0 ? `; --always would allow ${alwaysRules.join(', ')}` : ''
    const place = approval.canOpen ? `thread ${thread}` : 'a private thread'
    return [
      visibleLine(`${id}: ${agent}, working for ${askedBy} in ${place}, asks to use ${visibleExactly(tool)}`),
      ...approvalLines(approval),
      visibleLine(
        `  Expires ${localTime(expiresAt)}${canAnswer ? visibleExactly(always) : '; you may not answer it'}`,
      ),
    ].join('\n')
  })
  print(blocks.join('\n\n'))
}

async function allow(id: string, options: { always?: boolean; rule?: string[] }): Promise<void> {
  const { api } = await connect()
  const { rules } = await api.approvals.answer.mutate({
    id,
    decision: 'allow',
    always: options.rule ?? options.always,
  })
  const text = rules.length > 0 ? `Allowed, and from now on: ${rules.join(', ')}` : 'Allowed once.'
  printResult({ id, outcome: 'allowed', rules }, text)
}

async function deny(id: string): Promise<void> {
  const { api } = await connect()
  await api.approvals.answer.mutate({ id, decision: 'deny' })
  printResult({ id, outcome: 'denied', rules: [] }, 'Denied.')
}

async function listRules(agent: string | undefined): Promise<void> {
  const { api } = await connect()
  printList(
    await api.approvals.rules.query({ agent }),
    {
      ID: (rule) => rule.id,
      AGENT: (rule) => rule.agent,
      'GRANTED BY': (rule) => rule.grantedBy,
      SINCE: (rule) => localTime(rule.createdAt),
      RULE: (rule) => visibleExactly(rule.rule),
    },
    'There are no standing rules. `paddock approval allow ID --always` adds one.',
  )
}

async function revoke(id: string): Promise<void> {
  const { api } = await connect()
  await api.approvals.revokeRule.mutate({ id })
  printResult({ id }, 'Revoked. The agent will ask again.')
}

export function addCommands(program: Command): void {
  const approval = program.command('approval').description('Allow or deny what agents ask to do.')
  approval.command('list').description('Show what is waiting, and exactly what would run.').action(list)
  approval
    .command('allow')
    .description('Allow a waiting call.')
    .argument('<id>', ID_HELP)
    .option('--always', 'also allow calls like it from now on')
    .option(
      '--rule <rule>',
      'always allow this instead, such as "run(npm test*)"; repeatable',
      repeated(String),
    )
    .action(allow)
  approval.command('deny').description('Deny a waiting call.').argument('<id>', ID_HELP).action(deny)
  approval
    .command('rules')
    .description('List the rules that "always" answers have added.')
    .argument('[agent]', "only this agent's")
    .action(listRules)
  approval
    .command('revoke')
    .description('Take back an "always" rule.')
    .argument('<id>', 'from `paddock approval rules`')
    .action(revoke)
}
