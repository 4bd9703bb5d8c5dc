import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import * as z from 'zod'
import { describeChange, readBeforeChange } from './file-change'
import { type Tool, defineTool } from './tool'

export function writeTool(cwd: string): Tool {
  return defineTool({
    name: 'write',
    kind: 'edit',
    description:
      'Creates a file, and any missing folders above it, or replaces the whole of an existing file.',
    input: z.object({
      path: z.string().min(1).describe('Absolute, or relative to the project folder.'),
      content: z.string(),
    }),
    title: ({ path }) => `Write ${path}`,
    prepare({ path, content }) {
      const file = resolve(cwd, path)
      const after = Buffer.from(content)
      return {
        file,
        preview: () => describeChange(file, readBeforeChange(file), after),
        run() {
          const before = readBeforeChange(file)
          mkdirSync(dirname(file), { recursive: true })
          writeFileSync(file, after)
          const text = `${before ? 'Replaced' : 'Created'} ${path} (${after.length} bytes).`
          return { text, diff: describeChange(file, before, after) }
        },
      }
    },
  })
}
