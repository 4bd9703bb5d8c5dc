import { expect, it } from 'vitest'
import { nextStep } from './next-step'

const tools = [{ type: 'function', function: { name: 'run' } }]
const user = (content: unknown) => ({ role: 'user', content })
const result = (content: string) => ({ role: 'tool', content })

it.each([
  '$ ls -l',
  '\uFEFF  $\tls -l \r\n',
  'It costs $5.\n$\n$HOME\n\n$ ls -l',
  [{ text: 'Run' }, { text: '$ ls -l' }],
])('finds the command in %j', (content) => {
  expect(nextStep({ tools, messages: [user(content)] }).command).toBe('ls -l')
})

it('reads only the latest message, and otherwise says how to use it', () => {
  const earlier = [user('$ old'), result('done')]
  expect(nextStep({ tools, messages: [...earlier, user('$ new')] }).command).toBe('new')
  expect(nextStep({ tools, messages: [...earlier, user('Hi')] })).toEqual({
    text: expect.stringContaining('Send a line that starts with'),
  })
})

it('fences a result so that it cannot break out', () => {
  const { text } = nextStep({ tools, messages: [user('$ echo `id`'), result('````\n# Title\n')] })
  expect(text).toContain('Result of `` echo `id` ``:\n\n`````text\n````\n# Title\n`````')
})

it('reports what was not run once tools are withdrawn', () => {
  const step = nextStep({ tools, tool_choice: 'none', messages: [user('$ a\n$ b'), result('done')] })
  expect(step).toEqual({ text: expect.stringMatching(/done[^]*`b` was not run/) })
})

it('answers a request for a summary with nothing that would run if it were sent back', () => {
  const step = nextStep({ messages: [user('Summarise:\n$ rm a')] })
  expect(step).toEqual({ text: expect.stringContaining('cannot summarise') })
  expect(nextStep({ tools, messages: [user(step.text)] }).command).toBeUndefined()
})

it('says so when the harness has no run tool', () => {
  const step = nextStep({ tools: [{ function: { name: 'bash' } }], messages: [user('$ ls')] })
  expect(step).toEqual({ text: expect.stringContaining('no `run` tool') })
})
