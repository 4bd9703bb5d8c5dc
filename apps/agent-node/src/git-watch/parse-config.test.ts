import { spawnSync } from 'node:child_process'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { missing } from '../../../../e2e/support/programs'
import { parseConfig } from './parse-config'

/** Undefined when git refuses it. */
function readByGit(input: string) {
  const { status, stdout } = spawnSync('git', ['config', '-z', '--list', '--file', '-'], {
    input,
    encoding: 'utf8',
  })
  if (status !== 0) return undefined
  return stdout
    .split('\0')
    .slice(0, -1)
    .map((entry) => /^([^\n]*)(?:\n(.*))?$/s.exec(entry)!)
    .map(([, key, value]) => [key, value ?? 'true'])
}

describe.skipIf(missing('git'))('parseConfig', () => {
  it.each([
    '\uFEFF[Core]\r\n\tPAGER = less \r\n\r\n',
    '[core] pager = a # [alias]\n; editor = b\neditor',
    '[core]\npager = "a # b" \\\n c\\n\\"\\\\',
    '[alias]\nx = \\\n "!"run\ny = ""  !run',
    '[filter "A\\"b\\c"][Diff.Old]textconv=x',
    '[user]\nname = x \\\\\n[core]\npager = y',
    '[user]\nname = x # \\\n[core]\npager = y',
    '[core "pager\0"]\nother = x',
  ])('reads %j as git does', (text) => {
    expect(parseConfig(text)).toEqual(readByGit(text))
  })

  it('finds the keys that git finds', () => {
    const piece = fc.constantFrom(
      '\n[core]',
      '\n[a "B"]',
      '\npager = ',
      '\nx=',
      '\\\n',
      '\r\n',
      '"#"',
      '"[b]"',
      '\\"',
      '\\\\',
      ' ',
      '#',
      ';',
      'v',
      '[c]',
    )
    const keys = (settings) => settings.map(([key]) => key)
    fc.assert(
      fc.property(fc.array(piece, { minLength: 4, maxLength: 12 }), (pieces) => {
        const text = `[s]\nk=${pieces.join('')}`
        const expected = readByGit(text)
        fc.pre(expected !== undefined)
        expect(keys(parseConfig(text))).toEqual(keys(expected))
      }),
      { seed: 7, numRuns: 60 },
    )
  })
})

it('gets through a large file of any shape', () => {
  for (const piece of ['[a "', 'a="', '[', '\\\n', 'a ', '"x"']) {
    expect(parseConfig(`[s]\nk=${piece.repeat(200_000)}\n\n[core]\npager=x`).at(-1)).toEqual([
      'core.pager',
      'x',
    ])
  }
})
