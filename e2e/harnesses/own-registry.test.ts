import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { readdirSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { createServer as createTlsServer } from 'node:https'
import { type AddressInfo, connect } from 'node:net'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { makeCertificate } from '../support/certificate'
import { type HarnessSite, exampleFiles, pack, publishHarnesses } from '../support/outside-harness'
import type { Env } from '../support/processes'
import { missing } from '../support/programs'
import { createScratch } from '../support/stack'

const TOKEN = 'npm_4f1c9b7e2a6d8035'

describe.skipIf(missing('bwrap', 'openssl'))(
  "an install, by the node's own registry, proxy and certificates",
  () => {
    const scratch = createScratch()
    const home = scratch.folder('home')
    const user = scratch.folder('user')
    const files = {
      ...exampleFiles(),
      'package.json': '{"name":"tiny","version":"1.0.0","scripts":{"install":"touch ran"}}',
    }
    const tarball = pack(
      Object.fromEntries(Object.entries(files).map(([name, text]) => [`package/${name}`, text])),
    )
    const certificate = makeCertificate(scratch.folder('tls'), 'DNS:registry.example.test')
    const dist = { tarball: 'https://registry.example.test/npm/tiny/-/tiny-1.0.0.tgz' }
    const listing = { name: 'tiny', versions: { '1.0.0': { name: 'tiny', version: '1.0.0', dist } } }
    const tunnels: string[] = []
    let site: HarnessSite
    let env: Env

    const registry = createTlsServer(certificate, ({ url, headers }, response) => {
      if (headers.authorization !== `Bearer ${TOKEN}`) response.writeHead(401).end()
      else response.end(url === '/npm/tiny' ? JSON.stringify(listing) : tarball)
    })
    // Only this proxy knows where the registry's name leads.
    const proxy = createServer().on('connect', ({ url, headers }, client) => {
      tunnels.push(
        `${url} ${Buffer.from(String(headers['proxy-authorization']).slice(6), 'base64').toString()}`,
      )
      const upstream = connect((registry.address() as AddressInfo).port, '127.0.0.1').on('error', () => {})
      client.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n')
      client.pipe(upstream).pipe(client)
    })

    function install(name: string, integrity: string, steps: object[] = []) {
      const packages = {
        '': { dependencies: { tiny: '1.0.0' } },
        'node_modules/tiny': { version: '1.0.0', integrity },
      }
      const manifest = {
        name,
        install: { steps: [{ kind: 'npm', lock: { lockfileVersion: 3, packages } }, ...steps] },
        command: ['${node}', '${install}/node_modules/tiny/acp.mjs'],
      }
      return scratch.launch(['harness', 'check', site.publish('acp', { manifest })], env).done
    }

    beforeAll(async () => {
      site = await publishHarnesses()
      await Promise.all([registry, proxy].map((server) => once(server.listen(0, '127.0.0.1'), 'listening')))
      const npmrc = [
        '\uFEFFregistry = https://registry.example.test/npm/',
        '',
        '//registry.example.test/npm/:_authToken=${REGISTRY_TOKEN}',
        `cafile=${certificate.certFile}`,
      ]
      writeFileSync(join(user, '.npmrc'), npmrc.join('\r\n'))
      const { port } = proxy.address() as AddressInfo
      env = {
        PADDOCK_HOME: home,
        HOME: user,
        REGISTRY_TOKEN: TOKEN,
        HTTPS_PROXY: `http://node:p%40ss@127.0.0.1:${port}`,
      }
    })
    afterAll(async () => {
      site.stop()
      for (const server of [registry, proxy]) server.close().closeAllConnections()
      await scratch.close()
    })

    it('fetches through them, runs no script, and keeps the token from later steps', async () => {
      const search = `{ env; find /run/paddock /home/agent -type f -exec cat {} +; } | grep -q ${TOKEN} && exit 1; test ! -e node_modules/tiny/ran`
      const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`
      const { code, stderr } = await install('sound', integrity, [
        { kind: 'run', title: 'Look round', command: ['sh', '-c', search] },
      ])
      expect(stderr).toContain('Look round')
      expect(code).toBe(0)
      expect(new Set(tunnels)).toEqual(new Set(['registry.example.test:443 node:p@ss']))
    })

    it('refuses a package with another hash, and leaves nothing of it', async () => {
      const { code, stderr } = await install(
        'altered',
        `sha512-${createHash('sha512').update('another').digest('base64')}`,
      )
      expect(stderr).toMatch(/altered 1\.0\.0 was not installed\. The step "Fetch its packages.*EINTEGRITY/s)
      expect(stderr).not.toContain(TOKEN)
      expect(code).toBe(1)
      expect(readdirSync(join(home, 'node/checks'))).toEqual([])
    })
  },
)
