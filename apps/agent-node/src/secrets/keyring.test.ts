import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest'
import { type GitServer, startGitServer } from '../../../../e2e/support/git-server'
import { missing } from '../../../../e2e/support/programs'
import { commitAll, git, listen, makeMachine } from '../sandbox/test-support/machine'
import { trusted } from './test-support/trusting-tls'

vi.mock('node:tls', async (original) =>
  (await import('./test-support/trusting-tls')).trustingTls(await original()),
)

const VALUE = 'tok_9f8e7d6c5b4a39281706/real+value'
const TOKEN = '${secret:token}'

describe.skipIf(missing('bwrap', 'git', 'curl', 'openssl', 'python3'))('a sandbox with secrets', () => {
  let host: GitServer
  beforeAll(async () => {
    host = await startGitServer(VALUE)
    trusted.push(host.cert)
    vi.stubEnv('NODE_EXTRA_CA_CERTS', host.certFile)
  })
  afterAll(() => host?.close())

  function machineWith(hosts: string[], files = {}) {
    const machine = makeMachine(files)
    machine.vault.secrets = [{ name: 'token', version: 1, hosts, value: VALUE }]
    return machine
  }

  it('signs curl, Node and Python in with a placeholder, by name and on a lent port', async () => {
    const { agent, vault, paths } = machineWith(['api.example.test', `localhost:${host.port}`])
    const { run } = await agent({ env: { AUTH: `Bearer ${TOKEN}` } }, { ports: [host.port] })
    const output = await run(`
      for url in https://api.example.test:${host.port}/api/user ${host.url}/api/user; do
        curl -sS -H "Authorization: $AUTH" $url; echo
        node -e 'fetch(process.argv[1], { headers: { authorization: process.env.AUTH } }).then((r) => r.text()).then(console.log)' $url
        python3 -c 'import os, ssl, sys, urllib.request as u
strict = ssl.create_default_context(); strict.verify_flags |= ssl.VERIFY_X509_STRICT
print(u.urlopen(u.Request(sys.argv[1], headers={"Authorization": os.environ["AUTH"]}), context=strict).read().decode())' $url
      done
      test ! -e '${paths.authority}'; ! grep -rl 'PRIVATE KEY' /run/paddock; env`)
    expect(output.match(/^signed in$/gm)).toHaveLength(6)
    expect(output).toMatch(/^AUTH=Bearer paddock-secret-\w{32}$/m)
    expect(output).not.toMatch(/real\+value|^\/run/m)
    expect(vault.uses.reduce((sum, { requests }) => sum + requests, 0)).toBe(6)
    expect(vault.uses[0]).toEqual({
      name: 'token',
      host: `api.example.test:${host.port}`,
      requests: 1,
      turnId: 'turn',
    })
    expect(vault.releases).toBe(1)
  })

  it("leaves an unbound host's TLS closed, and its placeholder as it is", async () => {
    const { agent, vault } = machineWith(['api.example.test'])
    const spec = { env: { T: TOKEN }, network: { allow: ['other.example.test'] } }
    const { run } = await agent(spec, { ports: [host.port] })
    const output = await run(
      `curl -sv -H "Authorization: $T" https://other.example.test:${host.port}/echo 2>&1`,
    )
    expect(output).toMatch(/issuer: CN ?= ?git-host/)
    expect(host.requests.at(-1)!.headers.authorization).toMatch(/^paddock-secret-/)
    expect(vault.uses).toEqual([])
  })

  it('swaps over plain HTTP only for a loopback port that the secret names', async () => {
    const seen: unknown[] = []
    const serve = () =>
      listen(
        createServer(({ headers }, response) => {
          seen.push(headers['x-key'])
          response.end(headers['x-key'])
        }),
      )
    const [named, other] = [await serve(), await serve()]
    const { agent } = machineWith([`localhost:${named}`, 'localhost', 'api.example.test'])
    const { run } = await agent({ env: { T: TOKEN } }, { ports: [named, other] })
    const urls = `localhost:${named} localhost:${other} api.example.test:${named}`
    const output = await run(`curl -sS -H "x-key: $T" ${urls}; curl -sS --noproxy '' -H "x-key: $T" ${urls}`)
    expect(seen.map((key) => key === VALUE)).toEqual([true, false, false, true, false, false])
    expect(output).not.toContain(VALUE)
  })

  it('gives a secret with no hosts as it is, and no authority', async () => {
    const { agent, paths } = machineWith([])
    const { run } = await agent({ env: { T: `<${TOKEN}>` } })
    expect(await run('echo "$T ${NODE_EXTRA_CA_CERTS-none}"')).toBe(`<${VALUE}> none\n`)
    expect(existsSync(paths.authority)).toBe(false)
  })

  it('clones, fetches and pushes a large commit with a token that has no hosts', async () => {
    const blob = randomBytes(3_000_000)
    host.addRepository('private', { blob })
    const { agent } = machineWith([])
    const spec = { git: { repo: `${host.url}/private.git`, token: TOKEN } }
    const { run, prepare, plan } = await agent(spec, { ports: [host.port] })
    await prepare()
    expect(readFileSync(join(plan.folder, 'blob')).equals(blob)).toBe(true)
    const output = await run(
      'head -c 5000000 /dev/urandom > big; git add big; git commit -qm Big; git push -q; git fetch -q; env; cat .git/config',
    )
    expect(host.git('private', 'log', '-1', '--format=%s')).toBe('Big\n')
    expect(output).not.toContain(VALUE)
  })

  it("takes SSH remotes to the token's port, and leaves the repository's config as it was", async () => {
    host.addRepository('ssh', { a: 'A' })
    const { agent, at, folders } = machineWith([`localhost:${host.port}`], { 'mine/b': '' })
    const cloned = await agent(
      { git: { repo: 'ssh://deploy@localhost:2222/ssh.git', token: TOKEN } },
      { ports: [host.port] },
    )
    await cloned.prepare()
    expect(git(cloned.plan.folder, 'config', 'remote.origin.url')).toBe(
      'ssh://deploy@localhost:2222/ssh.git\n',
    )

    commitAll(at('mine'))
    git(at('mine'), 'remote', 'add', 'origin', 'git@localhost:ssh.git')
    const config = readFileSync(at('mine/.git/config'), 'utf8')
    const spec = { folder: at('mine'), git: { token: TOKEN } }
    const { run } = await agent(spec, { ports: [host.port], folders: folders('mine') })
    await run('git push -q origin main:mine')
    expect(host.git('ssh', 'branch', '--list', 'mine')).toContain('mine')
    expect(readFileSync(at('mine/.git/config'), 'utf8')).toBe(config)
    expect(await run('git submodule -q add ssh://git@localhost/ssh.git part; cat part/a')).toBe('A')
  })

  it('says why a clone failed, with a wrong token or with none', async () => {
    host.addRepository('closed', { a: '' })
    const { agent, vault } = machineWith([])
    vault.secrets[0]!.value = 'a-wrong-token'
    const repo = `${host.url}/closed.git`
    const wrong = await agent({ git: { repo, token: TOKEN } }, { ports: [host.port] })
    await expect(wrong.prepare()).rejects.toThrow(/Authentication failed.*\[git\] token/s)
    const overSsh = await agent({ git: { repo: 'git@localhost:closed.git' } })
    await expect(overSsh.prepare()).rejects.toThrow('paddock node lend --port 443')
  })
})
