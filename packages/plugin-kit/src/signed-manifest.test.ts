import { generateKeyPairSync } from 'node:crypto'
import { expect, it } from 'vitest'
import { readManifestFile, signManifest, verifyManifest } from './signed-manifest'

const pem = (pair = generateKeyPairSync('ed25519')) =>
  pair.privateKey.export({ type: 'pkcs8', format: 'pem' }) as string
const MANIFEST = {
  contract: 1,
  name: ' Tiny ',
  title: 'Tiny é',
  version: '1.0.0',
  apis: ['openai-chat'],
  install: { steps: [{ kind: 'archive', url: 'a.tar.gz', sha256: 'A'.repeat(64) }] },
  command: ['${node}', '${install}/main.mjs', '${HOME}'],
}
const sign = (change = {}) => signManifest({ ...MANIFEST, ...change }, pem())

it('holds however the file is laid out or saved', () => {
  const { manifest, ...rest } = sign()
  const reordered = { ...rest, manifest: Object.fromEntries(Object.entries(manifest).toReversed()) }
  const file = `\uFEFF${JSON.stringify(reordered, null, 4).replaceAll('\n', '\r\n')}\r\n\r\n`
  expect(verifyManifest(readManifestFile(Buffer.from(file))).manifest).toMatchObject({
    name: 'tiny',
    title: 'Tiny é',
  })
})

it('does not hold for a changed manifest, or under another key', () => {
  const signed = sign()
  expect(() => verifyManifest({ ...signed, manifest: { ...signed.manifest, version: '1.0.1' } })).toThrow(
    'does not match',
  )
  expect(() => verifyManifest({ ...signed, key: sign().key })).toThrow('does not match')
  expect(() => verifyManifest(MANIFEST)).toThrow('paddock harness sign')
})

it.each([
  [{ contract: 2 }, 'Update whichever is older'],
  [{ name: '../up' }, 'letters, digits or dashes'],
  [{ comand: [] }, 'comand'],
  [{ command: ['${secret}'] }, 'Use only these'],
  [{ files: { '../x': '' } }, 'files'],
  [{ needs: [{ kind: 'unsandboxed', reason: 'Speed' }] }, 'only in the sandbox'],
  [{ needs: [{ kind: 'lan', reason: ' ' }] }, 'Say why'],
  [{ needs: [{ kind: 'lan', reason: 'A\n\nB' }] }, 'one line'],
  [
    {
      install: {
        steps: [...MANIFEST.install.steps, { kind: 'npm', lock: { lockfileVersion: 3, packages: {} } }],
      },
    },
    'Only the first step',
  ],
  [{ install: { ...MANIFEST.install, node: 'newest' } }, 'not a range'],
  [
    {
      install: { steps: [{ kind: 'npm', lock: { lockfileVersion: 3, packages: { 'node_modules/a': {} } } }] },
    },
    'sha512',
  ],
])('refuses %j', (change, message) => {
  expect(() => sign(change)).toThrow(message)
})

it('names what is wrong with a file or a key', () => {
  expect(() => readManifestFile(Buffer.from('<!doctype html>'))).toThrow('not a page')
  expect(() => readManifestFile(Buffer.alloc(1024 * 1024 + 1))).toThrow('at most 1 MB')
  expect(() => signManifest(MANIFEST, 'ssh-ed25519 AAAA')).toThrow('openssl genpkey')
  expect(() => signManifest(MANIFEST, pem(generateKeyPairSync('ed448')))).toThrow('not an Ed25519 key')
})
