import { once } from 'node:events'
import { createServer, get } from 'node:http'
import { json } from 'node:stream/consumers'
import { expect, it } from 'vitest'
import { listen } from '../sandbox/test-support/machine'
import { answerPatiently } from './answer-patiently'

it('sends headers ahead of a slow answer, which is then still JSON', async () => {
  let settle: (answer: { status: number; json: string }) => void
  const port = await listen(
    createServer(
      (_, response) => void answerPatiently(response, new Promise((resolve) => (settle = resolve)), 5),
    ),
  )
  const [reply] = await once(get({ port, host: '127.0.0.1' }), 'response')
  settle!({ status: 200, json: '{"allowed":true}' })
  expect(await json(reply)).toEqual({ allowed: true })
})
