import { createHash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { NODE_PATHS, joinRequestSchema } from '@paddock/contracts/protocol/handshake'
import type { Config } from '@/platform/config'
import { limitedJson } from '@/platform/http/limited-body'
import { type Route, openRoute } from '@/platform/http/routes'
import type { RateLimit } from '@/platform/rate-limit'
import { nodeRoute } from './authenticate-node'
import { INSTALL_PATH, PACKAGE_PATH, installScript } from './install-script'
import { joinNode } from './join-node'

const FAILED_JOINS: RateLimit = { name: 'join', attempts: 30, minutes: 15 }
const NO_SECRET = 'the same for everyone, and holds no secret'

function readPackage({ packageRoot }: Config): Promise<Buffer<ArrayBuffer>> {
  return readFile(join(packageRoot, 'dist/paddock-node.tgz'))
}

export const nodeRoutes: Route[] = [
  openRoute('POST', NODE_PATHS.join, 'the one-use join token', async (c, { platform, address }) => {
    const refund = await platform.limiter.consume(FAILED_JOINS, address)
    const reply = await joinNode(platform, joinRequestSchema.parse(await limitedJson(c, 4096)))
    await refund()
    return c.json(reply)
  }),

  nodeRoute('GET', NODE_PATHS.self, async (c, { actor: { id, name } }) => c.json({ id, name })),

  openRoute('GET', INSTALL_PATH, NO_SECRET, async (c, { platform: { config } }) => {
    const sha256 = createHash('sha256')
      .update(await readPackage(config))
      .digest('hex')
    return c.text(installScript(config.publicUrl, sha256))
  }),

  openRoute('GET', PACKAGE_PATH, NO_SECRET, async (c, { platform: { config } }) =>
    c.body(await readPackage(config), 200, { 'content-type': 'application/gzip' }),
  ),
]
