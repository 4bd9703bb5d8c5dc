import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { retellInstructions } from './retell-instructions'

it('tells each thread of a change once', () => {
  const codexHome = mkdtempSync(join(tmpdir(), 'codex-home-'))
  onTestFinished(() => rmSync(codexHome, { recursive: true }))
  const turn = (threadId: string, instructions: string) =>
    retellInstructions({ method: 'turn/start', params: { threadId } }, { codexHome, instructions })

  expect(turn('a', 'Old.')).toBeUndefined()
  expect(turn('b', 'New.')).toBeUndefined()
  expect(turn('a', 'New.')?.params).toMatchObject({
    threadId: 'a',
    items: [{ role: 'developer', content: [{ text: expect.stringContaining('New.') }] }],
  })
  expect(turn('a', 'New.')).toBeUndefined()
  expect(turn('a', 'Old.')).toBeDefined()
})
