import type { ModelApi } from '@paddock/contracts/model'
import type { OpenWire } from './model/wire'
import { serve } from './serve'
import { takeSettings } from './settings'

/** Set by the build, which makes one bundle per wire format and so drops the other three providers. */
declare const BUNDLED_API: ModelApi

function loadWire(): Promise<{ openWire: OpenWire }> {
  if (BUNDLED_API === 'anthropic-messages') return import('./model/wires/anthropic-messages')
  else if (BUNDLED_API === 'openai-responses') return import('./model/wires/openai-responses')
  else if (BUNDLED_API === 'openai-chat') return import('./model/wires/openai-chat')
  else return import('./model/wires/google-generate')
}

async function main(): Promise<void> {
  const settings = takeSettings(process.env)
  const { openWire } = await loadWire()
  await serve(settings, openWire(settings.model))
}

// An explicit exit, because background jobs hold pipes that would keep the process alive.
main().then(
  () => process.exit(0),
  (error: unknown) => {
    process.stderr.write(`${String(error)}\n`)
    process.exit(1)
  },
)
