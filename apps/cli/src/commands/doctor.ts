import { messageOf } from '@paddock/contracts/errors'
import type { Command } from 'commander'
import { loadNode } from '../launch/bundles'
import { checkDisk, checkGit, checkHome, checkNode } from '../machine/check-machine'
import { checkServers } from '../machine/check-server'
import type { Finding } from '../machine/finding'
import { homePath } from '../machine/home'
import { printResult } from '../terminal/output'

const INDENT = ' '.repeat(17)

async function examine(home: string): Promise<Finding[]> {
  const findings: Finding[] = [
    // The launcher has refused any that is too old.
    { check: 'Node.js', status: 'ok', detail: process.version },
    await checkGit(),
    await checkHome(home),
    await checkDisk(home),
  ]
  try {
    const facts = await (await loadNode()).inspectNode(home)
    // The node of `paddock up` is told its server's port at each start, so its stored URL may be stale.
    const nodeUrl = facts.identity?.own ? undefined : facts.identity?.url
    return [...findings, ...checkNode(facts), ...(await checkServers(nodeUrl))]
  } catch (error) {
    const broken: Finding = { check: 'node', status: 'fail', detail: messageOf(error) }
    return [...findings, broken, ...(await checkServers(undefined))]
  }
}

function describeFinding({ check, status, detail, cure, command }: Finding): string {
  const text = [detail, cure, command && `  ${command}`].filter(Boolean).join('\n')
  return `${status.padEnd(6)}${check.padEnd(11)}${text.replaceAll('\n', `\n${INDENT}`)}`
}

export function addCommands(program: Command): void {
  program
    .command('doctor')
    .description('Check this machine and its server, and say how to mend what is wrong.')
    .action(async () => {
      const findings = await examine(homePath())
      if (findings.some(({ status }) => status === 'fail')) process.exitCode = 1
      printResult(findings, findings.map(describeFinding).join('\n'))
    })
}
