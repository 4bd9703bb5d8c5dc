import type { ServerResponse } from 'node:http'
import { setImmediate } from 'node:timers/promises'
import type { CallOutcome } from '@paddock/contracts/model'
import { describe, expect, it, vi } from 'vitest'
import type { Provider, SendOptions } from '../provider'
import { asEvents, KEY, openStream, post, relay, startFakeApi } from './provider-rig'
import type { Sample } from './provider-samples'

interface OpenCall {
  upstream: ServerResponse
  reader: ReadableStreamDefaultReader<string>
  outcomes: CallOutcome[]
}

export function describeStreaming(provider: Provider, sample: Sample): void {
  const first = asEvents(sample.events[0])
  const rest = asEvents(...sample.events.slice(1))

  /** A call whose first event has reached the reader while the provider has sent nothing more. */
  async function openCall(options: Partial<SendOptions> = {}): Promise<OpenCall> {
    const opened: ServerResponse[] = []
    const { access } = await startFakeApi((response) => {
      opened.push(response)
      openStream(response).write(first)
    })
    const call = post(sample.streamPath, { ...sample.body, stream: true })
    const { response, outcomes } = await relay(provider, call, { access, ...options })
    const [upstream] = opened
    if (!upstream || !response.body) throw new Error('The call did not reach the fake API.')
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader()
    expect((await reader.read()).value).toBe(first)
    return { upstream, reader, outcomes }
  }

  describe('streaming', () => {
    it('passes each event on before the next exists, then settles the usage', async () => {
      const { upstream, reader, outcomes } = await openCall()
      expect(outcomes).toEqual([])
      upstream.end(rest)
      expect(await readRest(reader)).toBe(rest)
      expect(outcomes).toMatchObject([{ status: 200, usage: sample.usage }])
      expect(outcomes[0]?.partial).toBeUndefined()
    })

    it('keeps the reply open until the call is settled', async () => {
      const order: string[] = []
      const settle = async (): Promise<void> => {
        await setImmediate()
        order.push('settled')
      }
      const { upstream, reader } = await openCall({ settle })
      upstream.end(rest)
      await readRest(reader)
      expect([...order, 'closed']).toEqual(['settled', 'closed'])
    })

    it('masks a key that is split across chunks, and holds back nothing else', async () => {
      const { upstream, reader } = await openCall()
      upstream.write(`: echo ${KEY.slice(0, 9)}`)
      expect((await reader.read()).value).toBe(': echo ')
      upstream.end(`${KEY.slice(9)}\n\n${rest}`)
      expect(await readRest(reader)).toBe(`[redacted]\n\n${rest}`)
    })

    it.each(['destroy', 'end'] as const)(
      'breaks the reply when the provider stops early by %s',
      async (stop) => {
        const { upstream, reader, outcomes } = await openCall()
        upstream[stop]()
        await expect(readRest(reader)).rejects.toThrow('broke off')
        // A budget must not take what was reported so far for the whole.
        expect(outcomes.map(({ usage, partial }) => usage === null || partial)).toEqual([true])
      },
    )

    it('hangs up and settles once when the reader cancels', async () => {
      const { upstream, reader, outcomes } = await openCall()
      await reader.cancel()
      await vi.waitUntil(() => upstream.destroyed, 10_000)
      expect(outcomes).toHaveLength(1)
    })

    it('hangs up and settles once on an abort', async () => {
      const controller = new AbortController()
      const { upstream, reader, outcomes } = await openCall({ signal: controller.signal })
      controller.abort()
      await vi.waitUntil(() => upstream.destroyed, 10_000)
      await expect(readRest(reader)).rejects.toThrow('broke off')
      expect(outcomes).toHaveLength(1)
    })

    it('settles on an abort though nobody reads the reply', async () => {
      const controller = new AbortController()
      const { access } = await startFakeApi((response) => openStream(response).write(first))
      const call = post(sample.streamPath, sample.body)
      const { outcomes } = await relay(provider, call, { access, signal: controller.signal })
      controller.abort()
      expect(outcomes).toMatchObject([{ status: 200, usage: null }])
    })
  })
}

async function readRest(reader: ReadableStreamDefaultReader<string>): Promise<string> {
  const { done, value } = await reader.read()
  return done ? '' : value + (await readRest(reader))
}
