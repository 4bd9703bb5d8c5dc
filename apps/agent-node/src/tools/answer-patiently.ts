import type { ServerResponse } from 'node:http'

const SIGN_OF_LIFE_MS = 30_000

/**
 * A call may wait for a person for days, and HTTP clients give up on silence after minutes. So a slow answer starts
 * early, with the spaces that JSON allows ahead of a value. It is slow only once it has passed every check.
 */
export async function answerPatiently(
  response: ServerResponse,
  answer: Promise<{ status: number; json: string }>,
  signOfLifeMs = SIGN_OF_LIFE_MS,
): Promise<void> {
  response.setHeader('content-type', 'application/json')
  const timer = setInterval(() => response.write(' '), signOfLifeMs)
  response.once('close', () => clearInterval(timer))
  const { status, json } = await answer
  clearInterval(timer)
  if (!response.headersSent) response.statusCode = status
  response.end(json)
}
