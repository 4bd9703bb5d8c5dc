import { writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import * as z from 'zod'
import { describeChange, readBeforeChange } from './file-change'
import { replaceText } from './replace-text'
import { type Tool, defineTool } from './tool'

export function editTool(cwd: string): Tool {
  return defineTool({
    name: 'edit',
    kind: 'edit',
    description:
      'Replaces text in a file. old_string must match exactly, indentation included, and only once unless ' +
      'replace_all is set. Line endings are taken care of.',
    input: z.object({
      path: z.string().min(1).describe('Absolute, or relative to the project folder.'),
      old_string: z.string().min(1),
      new_string: z.string(),
      replace_all: z.boolean().optional(),
    }),
    title: ({ path }) => `Edit ${path}`,
    prepare({ path, old_string: oldText, new_string: newText, replace_all: all = false }) {
      const file = resolve(cwd, path)

      function plan(): { before: Buffer; after: Buffer; count: number } {
        const before = readBeforeChange(file)
        if (!before) throw new Error(`${path} does not exist. Use write to create it.`)
        return { before, ...replaceText(before, { oldText, newText, all }) }
      }

      return {
        file,
        preview() {
          try {
            const { before, after } = plan()
            return describeChange(file, before, after)
          } catch {
            // Why it does not apply tells what the file holds, so that too must wait for permission.
            return { path: file, oldText, newText }
          }
        },
        // Planned again, and written in the same tick: the file may have changed while approval was awaited.
        run() {
          const { before, after, count } = plan()
          writeFileSync(file, after)
          const text = `Edited ${path} in ${count} ${count === 1 ? 'place' : 'places'}.`
          return { text, diff: describeChange(file, before, after) }
        },
      }
    },
  })
}
