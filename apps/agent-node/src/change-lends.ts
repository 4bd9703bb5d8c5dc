import type { Lends } from '@paddock/contracts/lends'
import { type LendChange, lend, unlend } from './lending/lends-file'
import { nodePaths } from './paths'

/** A running node watches the file that this writes. */
export function changeLends(home: string, verb: 'lend' | 'unlend', change: LendChange): Promise<Lends> {
  return (verb === 'lend' ? lend : unlend)(nodePaths(home), change)
}
