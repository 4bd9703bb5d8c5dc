import * as z from 'zod'

const PREFIX = 'PADDOCK_HARNESS_'
/** Variables meant for the agent's commands, which the launcher moved aside so that they do not steer this process. */
const HELD = `${PREFIX}HELD_`

const positive = z.coerce.number().int().positive()

const variablesSchema = z.object({
  MODEL_URL: z.string().startsWith('http://'),
  MODEL_KEY: z.string(),
  MODEL_NAME: z.string().min(1),
  MAX_OUTPUT_TOKENS: positive.optional(),
  CONTEXT_WINDOW: positive.optional(),
  MAX_STEPS: positive.default(200),
  INSTRUCTIONS: z.string().default(''),
  STATE_DIR: z.string().min(1),
  TOOL_TIMEOUT_MS: positive,
  RIPGREP: z.string().min(1),
})

export interface ModelSettings {
  url: string
  key: string
  name: string
  maxOutputTokens: number | undefined
}

export interface Settings {
  model: ModelSettings
  contextWindow: number | undefined
  maxSteps: number
  instructions: string
  stateDir: string
  toolTimeoutMs: number
  ripgrep: string
}

/** Reads the settings and removes them from `env`, which is then fit for commands to inherit. */
export function takeSettings(env: NodeJS.ProcessEnv): Settings {
  const variables: Record<string, string> = {}
  for (const [name, value] of Object.entries(env)) {
    if (!name.startsWith(PREFIX)) continue
    delete env[name]
    if (!value) continue
    if (name.startsWith(HELD)) env[name.slice(HELD.length)] = value
    else variables[name.slice(PREFIX.length)] = value
  }

  const { data, error } = variablesSchema.safeParse(variables)
  if (error) {
    throw new Error(error.issues.map((issue) => `${PREFIX}${issue.path.join()}: ${issue.message}`).join('\n'))
  }
  return {
    model: {
      url: data.MODEL_URL,
      key: data.MODEL_KEY,
      name: data.MODEL_NAME,
      maxOutputTokens: data.MAX_OUTPUT_TOKENS,
    },
    contextWindow: data.CONTEXT_WINDOW,
    maxSteps: data.MAX_STEPS,
    instructions: data.INSTRUCTIONS,
    stateDir: data.STATE_DIR,
    toolTimeoutMs: data.TOOL_TIMEOUT_MS,
    ripgrep: data.RIPGREP,
  }
}
