import type { HarnessLaunch } from '@paddock/plugin-kit/harness'
import type { Context, Load } from './dsh'

export const PROVIDER = 'paddock'

interface ModelInfo {
  reasoning?: object
  defaultMaxTokens?: number
}

interface AdapterModule {
  resolveAdapterOptions: (config: object) => object
  DeepSeekAdapter: new (parts: object) => { resolveModel(...args: unknown[]): Promise<ModelInfo> }
}

/** An image stays in a thread's history, so one that the model refuses would fail every later turn. */
export function seesImages(model: string): boolean {
  return /vision|\bvl\b/i.test(model)
}

export async function mountModel(context: Context, load: Load, model: HarnessLaunch['model']): Promise<void> {
  const { DeepSeekAdapter, resolveAdapterOptions } = await load<AdapterModule>('dsh-llm-deepseek')
  const options = resolveAdapterOptions({
    baseURL: `${model.url}/v1`,
    maxTokens: model.maxOutputTokens,
    models: [{ id: model.name, inputModalities: seesImages(model.name) ? ['text', 'image'] : ['text'] }],
  })

  /** Its defaults are DeepSeek's: a `thinking` field and 256,000 tokens of output, which other makers refuse. */
  class Adapter extends DeepSeekAdapter {
    override async resolveModel(...args: unknown[]): Promise<ModelInfo> {
      const { reasoning: _, defaultMaxTokens, ...info } = await super.resolveModel(...args)
      const hasLimit = model.maxOutputTokens !== undefined || /^deepseek-v4/i.test(model.name)
      return hasLimit ? { ...info, defaultMaxTokens } : info
    }
  }

  const adapter = new Adapter({
    options: () => options,
    resolveApiKey: async () => model.key,
    resolveUserId: () => 'paddock',
    resolveAttachments: () => (seesImages(model.name) ? context.attachments : undefined),
  })
  context.llm.registerAdapter([PROVIDER], adapter)
}
