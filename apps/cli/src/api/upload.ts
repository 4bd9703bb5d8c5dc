import type { Input } from '../terminal/read-input'
import { type Target, readJson, request } from './request'

/** Streams a file to a route, and returns the route's JSON. */
export async function upload<Reply>(
  target: Target,
  method: 'POST' | 'PUT',
  path: string,
  { stream }: Input,
): Promise<Reply> {
  return readJson<Reply>(target, await request(target, path, { method, body: stream }))
}
