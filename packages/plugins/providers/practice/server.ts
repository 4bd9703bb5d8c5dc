import { definePlugin } from '@paddock/plugin-kit/define-plugin'
import type { Provider, ProviderHost } from '@paddock/plugin-kit/provider'
import { openAiChat } from '@paddock/plugin-kit/wire/formats/openai-chat'
import { readCall } from '@paddock/plugin-kit/wire/read-call'
import { startSettlement } from '@paddock/plugin-kit/wire/settlement'
import { NO_TOKENS } from '@paddock/plugin-kit/wire/token-counts'
import { chatReply } from './chat-reply'
import { nextStep } from './next-step'

const format = openAiChat('max_tokens')

export default definePlugin((_host: ProviderHost): Provider => ({
  admit: (call, policy) => {
    const { model, body } = readCall(call, [format], policy)
    return {
      model,
      requestedOutputTokens: format.outputLimitOf(body),
      measure: () => null,
      send: async (options) => {
        // What a script uses is known before it answers, so nothing is left to settle however the reply ends.
        await startSettlement(model, options)(200, NO_TOKENS)
        return chatReply(nextStep(body), model, body.stream === true)
      },
    }
  },
  listModels: async () => [{ id: 'practice', title: 'Practice (a script, not a model)' }],
}))
