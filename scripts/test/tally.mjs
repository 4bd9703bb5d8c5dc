/** @typedef {{ passed: number, failed: number, skipped: number }} Tally */

/** @param {Tally[]} tallies */
export function addUp(tallies) {
  const sum = (/** @type {keyof Tally} */ key) => tallies.reduce((total, tally) => total + tally[key], 0)
  return { passed: sum('passed'), failed: sum('failed'), skipped: sum('skipped') }
}

/** @param {Tally} tally */
export function describeTally({ passed, failed, skipped }) {
  return `${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`
}

/** A file can fail with no failed test: as it loads, or in a hook. @param {unknown} report */
export function countVitest(report) {
  /** @typedef {{ status: string, assertionResults: { status: string }[] }} File */
  const { testResults } = /** @type {{ testResults: File[] }} */ (report)
  return addUp(
    testResults.map(({ status, assertionResults: tests }) => {
      const passed = tests.filter((test) => test.status === 'passed').length
      const failed = tests.filter((test) => test.status === 'failed').length
      return {
        passed,
        failed: Math.max(failed, status === 'failed' ? 1 : 0),
        skipped: tests.length - passed - failed,
      }
    }),
  )
}

/** A test that passed only when tried again has failed. @param {unknown} report */
export function countPlaywright(report) {
  /** @typedef {Record<'expected' | 'unexpected' | 'flaky' | 'skipped', number>} Stats */
  const { stats, errors } = /** @type {{ stats: Stats, errors: unknown[] }} */ (report)
  return {
    passed: stats.expected,
    failed: stats.unexpected + stats.flaky + errors.length,
    skipped: stats.skipped,
  }
}

/**
 * A runner that failed, or left no report, counts as a failure even if none of its tests did.
 * @param {boolean} succeeded
 * @param {() => Tally} readReport
 * @returns {Tally}
 */
export function settle(succeeded, readReport) {
  try {
    const tally = readReport()
    return succeeded ? tally : { ...tally, failed: Math.max(tally.failed, 1) }
  } catch {
    return { passed: 0, failed: 1, skipped: 0 }
  }
}
