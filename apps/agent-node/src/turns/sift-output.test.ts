import { Readable } from 'node:stream'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { siftOutput } from './sift-output'

it('parts messages from noise, wherever the output is cut', async () => {
  const messages = [
    { jsonrpc: '2.0', method: 'a', params: { text: '🐑\n' } },
    { jsonrpc: '2.0', id: 1, result: {} },
  ]
  const [first, second] = messages.map((message) => JSON.stringify(message))
  const output = Buffer.from(`Welcome "jsonrpc"\r\n${first}\r\n\n{"level":30}\nnull\n> ${second}\nBye`)
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(fc.nat(output.length)), async (points) => {
      const cuts = [0, ...points.toSorted((a, b) => a - b)]
      const stdout = Readable.from(
        cuts.map((cut, index) => output.subarray(cut, cuts[index + 1])),
        { objectMode: false },
      )
      const heard = { messages: [] as unknown[], noise: '' }
      for await (const message of siftOutput(stdout, (text) => (heard.noise += text)))
        heard.messages.push(message)
      expect(heard).toEqual({ messages, noise: 'Welcome "jsonrpc"\r\n{"level":30}\nnull\n> \nBye\n' })
    }),
    { seed: 1, numRuns: 50 },
  )
})
