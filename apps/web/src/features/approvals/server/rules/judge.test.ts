import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { escapeGlob, matchesGlob } from '@paddock/contracts/glob'
import { judge } from './judge'
import { splitCommand } from './split-command'
import { suggestRules } from './suggest-rules'

const folder = '/code/app'
const run = (command: string) => ({ tool: 'run', input: { command }, readOnly: false })
const verdict = (use: Parameters<typeof judge>[0], tools: object = {}, granted: string[] = []) =>
  judge(use, { folder, granted, tools: { approve: 'ask', allow: [], deny: [], ...tools } }).kind

it('allows a command by a pattern only inside the agent’s folder, and a patch only if all its files are', () => {
  const tools = { allow: ['run(git clean -fdx)', 'edit(src/*)'] }
  const inFolder = (where: object) =>
    verdict({ ...run(''), input: { command: 'git clean -fdx', ...where } }, tools)
  expect(
    [{ cwd: folder }, { workdir: 'src' }, { workdir: '..' }, { dir_path: '/etc' }].map(inFolder),
  ).toEqual(['allow', 'allow', 'ask', 'ask'])
  const patch = (...paths: string[]) =>
    verdict({ tool: 'edit', input: { path: paths[0], paths }, readOnly: false }, tools)
  expect([patch('src/a', 'src/b'), patch('src/a', '.env')]).toEqual(['allow', 'ask'])
})

describe('allow rules on commands', () => {
  const tools = { allow: ['run(npm test*)', 'run(echo *)'] }

  it.each([
    'npm test',
    'npm   test -- --run',
    'npm test && echo done',
    'npm test 2>&1 | echo',
    'npm test > /dev/null',
    `echo 'a; rm -rf . (x)' "b && c"`,
    String.raw`echo a\;b`,
    'echo "costs 5$"',
  ])('allow %s', (command) => expect(verdict(run(command), tools)).toBe('allow'))

  it.each([
    'npm test; rm -rf .',
    'npm test\nrm -rf .',
    'npm test & rm x',
    'npm test || rm x',
    'echo hi | sh',
    'echo $(rm x)',
    'echo "$(rm x)"',
    'echo `rm x`',
    `echo -v 'a[$(rm x)]'`,
    'echo ${x@P}',
    'echo <(rm x)',
    'echo hi > .git/hooks/pre-commit',
    'echo hi >/dev/null/../../tmp/x',
    `echo # '\nrm x\n# '`,
    String.raw`echo $'\''; rm x; echo '`,
    `echo "unclosed`,
    'NODE_OPTIONS=--import=./x npm test',
    '',
  ])('still ask about %j', (command) => expect(verdict(run(command), tools)).toBe('ask'))

  it('never finds fewer commands in a line than bash runs', () => {
    const pieces = ['mark', 'mark', ' ', ' ', ';', '&&', '\n', "'", '"', '\\', '#', '$', '\t', ' 2>&1', 'x']
    const line = fc
      .array(fc.constantFrom(...pieces), { maxLength: 10 })
      .map((parts) => `mark ${parts.join('')}`)
    const lines = fc.sample(line, { seed: 7, numRuns: 1500 }).filter((text) => splitCommand(text) !== null)
    const script = `mark() { printf . >&3; }; for line; do (eval "$line"; wait) >/dev/null 2>&1; echo >&3; done 3>&1`
    const counts = execFileSync('bash', ['-c', script, '-', ...lines], { encoding: 'utf8' }).split('\n')
    expect(lines.length).toBeGreaterThan(300)
    expect(lines.filter((text, index) => counts[index]!.length > splitCommand(text)!.length)).toEqual([])
  })
})

describe('deny rules', () => {
  const tools = { approve: 'auto', allow: ['run'], deny: ['run(rm *)', 'read(.env*)', 'mcp__*'] }

  it.each([
    'rm x',
    'ls && rm x',
    'echo $(rm x)',
    'A=1 /bin/rm x',
    `"r"m x`,
    'sudo rm x',
    'if true; then rm x; fi',
  ])('beat auto and allow for %s', (command) => expect(verdict(run(command), tools)).toBe('deny'))

  it('hold for a tool that only reads, however its path is spelt', () => {
    const read = (path: string) => verdict({ tool: 'read', input: { path }, readOnly: true }, tools)
    expect(['.env', './src/../.env.local', `${folder}/.env`, 'src/env.ts'].map(read)).toEqual([
      'deny',
      'deny',
      'deny',
      'allow',
    ])
    expect(verdict({ tool: 'mcp__docs__find', input: {}, readOnly: true }, tools)).toBe('deny')
  })
})

it('is not led astray by a key that the tool ignores', () => {
  const tools = { allow: ['write(docs/*)', 'run(ls)'], deny: ['write(secret/*)', 'read(.env)'] }
  const use = (tool: string, input: object) => ({ tool, input, readOnly: tool === 'read' })
  expect(verdict(use('write', { path: 'secret/x', command: 'docs/a' }), tools)).toBe('deny')
  expect(verdict(use('read', { path: '.env', command: 'x' }), tools)).toBe('deny')
  expect(verdict(use('write', { path: 'src/x', command: 'docs/a' }), tools)).toBe('ask')
  expect(verdict(use('run', { command: 'rm x', path: 'ls' }), tools)).toBe('ask')
})

describe('the network', () => {
  const use = { tool: 'network', input: { host: 'example.org', port: 443 }, readOnly: true }

  it('is opened by neither auto nor a wildcard', () => {
    expect(verdict(use, { approve: 'auto', allow: ['*'] })).toBe('ask')
  })

  it('is opened by a rule for that host, on web ports only', () => {
    expect(verdict(use, {}, suggestRules(use, folder))).toBe('allow')
    expect(verdict({ ...use, input: { host: 'example.org', port: 22 } }, {}, suggestRules(use, folder))).toBe(
      'ask',
    )
  })
})

describe('"always"', () => {
  it.each([
    ['npm test -- --run', ['run(npm test *)']],
    ['npm run build && ls -la', ['run(npm run build *)', 'run(ls *)']],
    ['git -c core.pager=x log', ['run(git -c core.pager=x log)']],
    ['rm -rf build/*', [String.raw`run(rm -rf build/\*)`]],
    ['echo $(date)', []],
  ])('for %s adds %j', (command, rules) => expect(suggestRules(run(command), folder)).toEqual(rules))

  it('does not reach past the word that it stops at', () => {
    expect(verdict(run('npm testing'), {}, ['run(npm test *)'])).toBe('ask')
    expect(verdict(run('rm -rf build/../src'), {}, suggestRules(run('rm -rf build/*'), folder))).toBe('ask')
  })

  it('covers the very command that it was given for', () => {
    const command = fc.array(fc.constantFrom('npm', 'rm', 'run', ' ', ' ', '*', '\\', '"', ';', 'é'), {
      maxLength: 8,
    })
    fc.assert(
      fc.property(command, (parts) => {
        const use = run(parts.join(''))
        const rules = suggestRules(use, folder)
        expect(verdict(use, {}, rules)).toBe(rules.length > 0 ? 'allow' : 'ask')
      }),
      { seed: 11, numRuns: 1000 },
    )
  })
})

it('matches globs as a regular expression would', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '*', '\\'), maxLength: 6 })
  const pattern = fc.string({ unit: fc.constantFrom('a', 'b', '*'), maxLength: 6 })
  fc.assert(
    fc.property(pattern, text, (glob, subject) => {
      expect(matchesGlob(glob, subject)).toBe(new RegExp(`^${glob.replaceAll('*', '.*')}$`).test(subject))
      expect(matchesGlob(escapeGlob(subject), glob)).toBe(subject === glob)
    }),
    { seed: 3, numRuns: 1000 },
  )
})
