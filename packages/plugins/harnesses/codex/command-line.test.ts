import { describe, expect, it } from 'vitest'
import { commandLine, wrapForAdapter } from './command-line'

describe('commandLine', () => {
  it.each([
    ['/bin/bash -c ls', 'ls'],
    ["/usr/bin/bash -lc 'cat a.txt'", 'cat a.txt'],
    [String.raw`/bin/sh -c "echo \"it's "'$HOME"'" 'a\\b'"`, String.raw`echo "it's $HOME" 'a\b'`],
    ["/bin/zsh -c 'one\ntwo'", 'one\ntwo'],
  ])('reads %j as the line that the model wrote', (joined, line) => {
    expect(commandLine(joined)).toBe(line)
  })

  it.each(['/code/bash -c ls', '/bin/bash -c ls more', '/bin/bash script.sh'])('keeps %j whole', (joined) => {
    expect(commandLine(joined)).toBe(joined)
  })
})

describe('wrapForAdapter', () => {
  it('escapes all that is special between double quotes', () => {
    expect(wrapForAdapter('echo "$A" `b` \\\nc')).toBe('sh -c "echo \\"\\$A\\" \\`b\\` \\\\\nc"')
  })
})
