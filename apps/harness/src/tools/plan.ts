import * as z from 'zod'
import { type Tool, defineTool } from './tool'

const step = z.object({ text: z.string(), status: z.enum(['pending', 'in_progress', 'completed']) })

export const planTool: Tool = {
  ...defineTool({
    name: 'plan',
    kind: 'think',
    description:
      'Shows people your plan for work of several steps. Give the whole plan each time that it changes.',
    input: z.object({ steps: z.array(step).max(100) }),
    title: () => 'Plan',
    prepare: ({ steps }) => ({
      run: () => ({
        text: 'The plan is shown.',
        plan: steps.map(({ text, status }) => ({ content: text, status, priority: 'medium' })),
      }),
    }),
  }),
  asks: false,
}
