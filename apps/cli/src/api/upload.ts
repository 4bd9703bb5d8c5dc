import type { Input } from '../terminal/read-input'
import { type Target, request } from './request'

/** Streams a file to a route, and returns the route's JSON. */
export async function upload<Reply>(
  target: Target,
  method: 'POST' | 'PUT',
  path: string,
  { stream }: Input,
): Promise<Reply> {
  // fetch pulls from an iterable only as fast as the socket drains.
  const body = stream as unknown as BodyInit
  return (await (await request(target, path, { method, body })).json()) as Reply
}
