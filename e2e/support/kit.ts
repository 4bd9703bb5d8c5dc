import type { CheckResult } from '@paddock/contracts/harness'
import type { Scratch } from './stack'

/** Runs `paddock harness check`, and sorts its results. `failed` gives each failure's reason by its id. */
export async function checkHarness(scratch: Scratch, home: string, ...args: string[]) {
  const { code, stdout, stderr } = await scratch.launch(['harness', 'check', ...args, '--json'], {
    PADDOCK_HOME: home,
  }).done
  if (!stdout) throw new Error(stderr)
  const results: CheckResult[] = JSON.parse(stdout)
  const withOutcome = (wanted: string) => results.filter(({ outcome }) => outcome === wanted)
  return {
    code,
    failed: Object.fromEntries(withOutcome('failed').map(({ id, detail }) => [id, detail])),
    skipped: withOutcome('skipped').map(({ id }) => id),
  }
}
