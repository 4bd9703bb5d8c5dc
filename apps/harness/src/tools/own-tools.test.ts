import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
import { describe, expect, onTestFinished, test } from 'vitest'
import type { Settings } from '../settings'
import { isRunning, scratchFolder } from '../test-support/start-harness'
import { ownTools } from './own-tools'
import { MAX_OUTPUT } from './tool'

function project(files: Record<string, string> = {}, toolTimeoutMs = 30_000) {
  const cwd = scratchFolder()
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(join(cwd, name, '..'), { recursive: true })
    writeFileSync(join(cwd, name), content)
  }
  const tools = ownTools(cwd, { toolTimeoutMs, ripgrep: rgPath } as Settings)
  const invoke = async (name: string, input: object) =>
    tools
      .find((tool) => tool.name === name)!
      .prepare(input)
      .run(new AbortController().signal)
  return { cwd, invoke, text: async (name: string, input: object) => (await invoke(name, input)).text }
}

describe('run', () => {
  test.each([
    ['echo a; echo b > /dev/stderr; echo c; exit 3', 'a\nb\nc\n[Exit code 3]'],
    [String.raw`printf 'a\0b\377c'`, 'a\0b\ufffdc\n[Exit code 0]'],
    ['cat', '[Exit code 0]'],
    ['kill -9 0', '[The shell was ended by SIGKILL]'],
  ])('%s', async (command, text) => {
    expect(await project().text('run', { command })).toBe(text)
  })

  test('keeps the head and tail of a flood, even when the cut is inside an emoji', async () => {
    const command = 'printf a; yes 🙂 | tr -d "\\n" | head -c 50000000; echo z'
    const text = await project().text('run', { command })
    expect(text).toMatch(/^a(🙂)+\ufffd\n\[49960003 bytes left out\]\n\ufffd*(🙂)+z\n\[Exit code 0\]$/u)
  })

  test('returns while a background job holds the pipe, and lets the job go on writing', async () => {
    const { cwd, text } = project()
    const command = '(until [ -e go ]; do sleep 0.05; done; seq 200000 && echo alive > done) & echo $!'
    const pid = parseInt(await text('run', { command }))
    onTestFinished(() => {
      if (isRunning(pid)) process.kill(pid)
    })
    writeFileSync(join(cwd, 'go'), '')
    await expect.poll(() => readFileSync(join(cwd, 'done'), 'utf8'), { timeout: 20_000 }).toBe('alive\n')
  })

  test('kills at the configured limit, however long the model asks for', async () => {
    const text = await project({}, 2000).text('run', { command: 'sleep 600 & echo $!; wait', timeout: 900 })
    expect(text).toMatch(/^\d+\n\[Killed at its time limit of 2 s\]$/)
    await expect.poll(() => isRunning(parseInt(text))).toBe(false)
  })
})

describe('read', () => {
  test('gives the same lines for a file with a BOM and CRLF', async () => {
    const { text } = project({ a: '\ufeffone\r\ntwo\r\nthree\r\n' })
    expect(await text('read', { path: 'a' })).toBe('1\tone\n2\ttwo\n3\tthree')
    expect(await text('read', { path: 'a', offset: 2, limit: 1 })).toBe(
      '2\ttwo\n[There is more. Continue with offset 3]',
    )
    await expect(text('read', { path: 'a', offset: 9 })).rejects.toThrow('past the last line, 3')
  })

  test('cuts a long line and a long file', async () => {
    const { text } = project({ wide: `${'x'.repeat(1e6)}\nend`, long: `${'y'.repeat(99)}\n`.repeat(5000) })
    expect(await text('read', { path: 'wide' })).toBe(`1\t${'x'.repeat(2000)} [line cut]\n2\tend`)
    expect((await text('read', { path: 'long' })).length).toBeLessThan(MAX_OUTPUT + 100)
  })

  test('lists a folder', async () => {
    expect(await project({ 'b/c': '', a: '' }).text('read', { path: '.' })).toBe('a\nb/')
  })
})

test('file tools refuse binary files and pipes, without hanging', async () => {
  const { cwd, invoke } = project({ binary: 'a\0b' })
  execFileSync('mkfifo', [join(cwd, 'fifo')])
  await expect(invoke('read', { path: 'binary' })).rejects.toThrow('is binary')
  await expect(invoke('edit', { path: 'binary', old_string: 'a', new_string: 'b' })).rejects.toThrow(
    'is binary',
  )
  await expect(invoke('read', { path: 'fifo' })).rejects.toThrow('not a file')
  await expect(invoke('write', { path: 'fifo', content: '' })).rejects.toThrow('not a file')
})

test("a large file's diff holds only the changed region", async () => {
  const big = Array.from({ length: 5000 }, (_, index) => `${index}\n`).join('')
  const { diff } = await project({ big }).invoke('edit', { path: 'big', old_string: '2500', new_string: 'x' })
  expect(diff).toMatchObject({
    oldText: '2497\n2498\n2499\n2500\n2501\n2502\n2503\n',
    newText: '2497\n2498\n2499\nx\n2501\n2502\n2503\n',
  })
})

describe('search', () => {
  const files = {
    '.gitignore': 'out/\n',
    '.git/x': '--flag',
    'out/a.ts': '--flag',
    'src/a.ts': '--flag\r\n',
    b: '',
  }

  test.each([
    [{ pattern: '--flag$' }, 'src/a.ts:1:--flag'],
    [{ pattern: 'FLAG', ignore_case: true, path: 'src' }, 'src/a.ts:1:--flag'],
    [{ glob: '*.ts' }, 'src/a.ts'],
    [{ pattern: 'absent' }, '[No matches]'],
  ])('%j', async (input, found) => {
    expect(await project(files).text('search', input)).toBe(found)
  })

  test('explains a bad pattern, and stops at the cap', async () => {
    const { text } = project({ many: 'match\n'.repeat(100_000) })
    await expect(text('search', { pattern: '(' })).rejects.toThrow('unclosed group')
    expect(await text('search', { pattern: 'match' })).toMatch(
      /:match\n\[There is more. Narrow the search\]$/,
    )
  })
})
