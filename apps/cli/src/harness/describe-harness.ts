import {
  type CheckResult,
  type InstallState,
  type Need,
  describeNeed,
  describeProgress,
} from '@paddock/contracts/harness'
import { note } from '../terminal/output'

export function needLines(needs: Need[]): string {
  return needs.map((need) => `  ${describeNeed(need)}: ${need.reason}`).join('\n')
}

export function installText(install: InstallState | null | undefined): string {
  if (!install) return 'not installed'
  if (install.state === 'installing') return 'installing'
  if (install.state === 'installed') return install.version ?? ''
  return install.version ? `${install.version} (upgrade failed)` : 'failed'
}

/** Says each step of an install once. */
export function progressNoter(): (install: InstallState | null) => void {
  let last = ''
  return (install) => {
    const line =
      install?.state === 'installing' && install.steps.length > 0 ? describeProgress(install) : last
    if (line !== last) note(line)
    last = line
  }
}

const MARKS = { passed: 'ok  ', failed: 'FAIL', skipped: 'skip' }

export function resultText({ id, title, outcome, detail }: CheckResult): string {
  const indent = `\n${' '.repeat(20)}`
  return `${MARKS[outcome]}  ${id.padEnd(14)}${title}${detail && indent + detail.replaceAll('\n', indent)}`
}
