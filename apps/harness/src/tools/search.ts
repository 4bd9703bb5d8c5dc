import { execFile } from 'node:child_process'
import * as z from 'zod'
import { clip } from '../clip'
import { MAX_OUTPUT, type Tool, type ToolResult, defineTool } from './tool'

const ALWAYS = ['--no-config', '--hidden', '--no-require-git']
const FOR_CONTENT = [
  '--line-number',
  '--with-filename',
  '--crlf',
  '--max-columns=300',
  '--max-columns-preview',
]
const NO_MATCH = 1

export function searchTool(cwd: string, ripgrep: string, timeout: number): Tool {
  function search(args: string[], signal: AbortSignal): Promise<ToolResult> {
    return new Promise((resolve, reject) => {
      execFile(ripgrep, args, { cwd, signal, timeout, maxBuffer: MAX_OUTPUT }, (error, stdout, stderr) => {
        const found = stdout.replaceAll(/^\.\/|\r$/gm, '')
        if (error?.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') {
          resolve({
            text: `${found.slice(0, found.lastIndexOf('\n') + 1)}[There is more. Narrow the search]`,
          })
        } else if (error?.killed) {
          reject(new Error(`The search took longer than ${timeout / 1000} s. Narrow it.`))
        } else if (found || !error || error.code === NO_MATCH) {
          resolve({ text: (found + clip(stderr, 1000)).trimEnd() || '[No matches]' })
        } else {
          reject(new Error(clip(stderr.trim(), 2000) || error.message))
        }
      })
    })
  }

  return defineTool({
    name: 'search',
    kind: 'search',
    description:
      'Searches with ripgrep, skipping what git ignores. With a pattern it returns matching lines as ' +
      'path:line:text. Without one it lists files.',
    input: z.object({
      pattern: z.string().optional().describe('A regular expression, in Rust syntax.'),
      glob: z.string().optional().describe('Only files that match, such as *.ts or src/**/*.test.js.'),
      path: z.string().optional().describe('A folder or file. The default is the project folder.'),
      ignore_case: z.boolean().optional(),
    }),
    title: ({ pattern, glob, path }) => ['Search', pattern, glob, path].filter(Boolean).join(' '),
    prepare({ pattern, glob, path, ignore_case: ignoreCase }) {
      const args = [
        ...ALWAYS,
        ...(pattern ? [...FOR_CONTENT, '--regexp', pattern] : ['--files']),
        ...(ignoreCase ? ['--ignore-case'] : []),
        ...(glob ? ['--glob', glob] : []),
        '--glob=!.git',
        '--',
        // With no path, or with "-", ripgrep would wait on stdin.
        path === '-' ? './-' : path || '.',
      ]
      return { run: (signal) => search(args, signal) }
    },
  })
}
