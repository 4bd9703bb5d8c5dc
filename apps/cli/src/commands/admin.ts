import type { Command } from 'commander'
import { PACKAGE_ROOT, loadServer } from '../launch/bundles'
import { makeHome } from '../machine/home'
import { printResult } from '../terminal/output'

async function resetOwner({ email }: { email?: string }): Promise<void> {
  const server = await loadServer()
  const reset = await server.resetPassword(
    { home: await makeHome(), packageRoot: PACKAGE_ROOT },
    { email, ownersOnly: true, clearsTotp: false },
  )
  const text = `With the server running, open this one-time link to set the password of ${reset.email}:\n  ${reset.url}`
  printResult(reset, text)
}

export function addCommands(program: Command): void {
  program
    .command('admin')
    .description('Recover a server, on its own machine and with its settings.')
    .command('reset-owner')
    .description("Print a one-time link that sets an owner's password. The server need not be running.")
    .option('--email <email>', 'which owner; default: the first')
    .action(resetOwner)
}
