import { lendsSchema } from '@paddock/contracts/lends'
import { expect, it } from 'vitest'
import { normalizeHost } from './addresses'
import { judgeTarget } from './judge-target'

// Nothing here opens a socket or resolves a name.
const PUBLIC = '93.184.215.14'
const OWN = ['192.168.1.5/24', '93.184.215.99/20', '2a00:1:2:3::5/64']

async function judge(
  host: string,
  {
    port = 443,
    allow = [],
    other = 'ask',
    lends = {},
    dns = [PUBLIC],
    yes = true,
  }: Record<string, never> = {},
) {
  const steps: string[] = []
  const judgement = await judgeTarget(
    { host: normalizeHost(host)!, port },
    {
      rules: () => ({ allow, other, lends: lendsSchema.parse(lends) }),
      ask: async () => (steps.push('ask'), { allowed: yes }),
      resolve: async () => (steps.push('resolve'), dns),
      ownNetworks: () => OWN,
    },
  )
  return { ...judgement, steps }
}

it.each([
  ['GitHub.COM.', 'github.com'],
  ['bücher.example', 'xn--bcher-kva.example'],
  ['0x7f.1', 'localhost'],
  ['2130706433', 'localhost'],
  ['0', 'localhost'],
  ['app.localhost', 'localhost'],
  ['[0:0::1]', 'localhost'],
  ['[::ffff:127.0.0.1]', 'localhost'],
  ['012.1', '10.0.0.1'],
  ['[64:ff9b::a00:1]', '10.0.0.1'],
  ['[FD00:0::1]', '[fd00::1]'],
  ...['', 'a@b', 'a/b', 'a..b', 'a b', '1.2.3.256', '[fe80::1%25eth0]', 'a'.repeat(64), '*.a'].map((bad) => [
    bad,
    undefined,
  ]),
])('normalises %j', (raw, host) => {
  expect(normalizeHost(raw!)).toBe(host)
})

it.each([
  ['*.example.org', 'a.b.example.org', true],
  ['*.example.org', 'example.org', false],
  ['*.example.org', 'badexample.org', false],
  ['example.org', 'www.example.org', false],
  ['example.org:8443', 'example.org', false],
  ['example.org:443', 'EXAMPLE.org.', true],
  ['bücher.example', 'xn--bcher-kva.example', true],
  ['@github', 'api.github.com', true],
  ['[::1]:443', '127.0.0.1', true],
  ['127.0.0.1', 'localhost', true],
])('holds the rule %s against %s', async (rule, host, allowed) => {
  const { verdict } = await judge(host, { allow: [rule], other: 'deny', lends: { ports: [443] } })
  expect(verdict).toBe(allowed ? 'allowed' : 'refused')
})

it('looks a name up only once it is allowed or approved', async () => {
  expect(await judge('a.example', { other: 'deny' })).toMatchObject({
    steps: [],
    reason: expect.stringContaining('allow = ["a.example"]'),
  })
  expect(await judge('a.example', { yes: false })).toMatchObject({ verdict: 'refused', steps: ['ask'] })
  expect(await judge('a.example')).toEqual({
    verdict: 'approved',
    addresses: [PUBLIC],
    steps: ['ask', 'resolve'],
  })
})

it.each([
  '169.254.169.254',
  '100.100.100.200',
  '168.63.129.16',
  '192.0.0.192',
  '224.0.0.1',
  '0.0.0.1',
  'fe80::1',
  'fd00:ec2::254',
  '::ffff:a9fe:a9fe',
  '64:ff9b::a9fe:a9fe',
  '2002:a9fe:a9fe::',
  '::a9fe:a9fe',
])('never allows %s, and never asks', async (address) => {
  const literal = address.includes(':') ? `[${address}]` : address
  const lends = { lan: true, ports: [443] }
  expect(await judge(literal, { lends })).toMatchObject({ verdict: 'refused', steps: [] })
  expect((await judge('a.example', { lends, allow: ['a.example'], dns: [address] })).verdict).toBe('refused')
})

it.each([
  ...['127.0.0.2', '0.0.0.0', '::1', '192.168.1.5', '93.184.215.99', '2a00:1:2:3::5'].map((address) => [
    address,
    '--port 443',
  ]),
  ...['10.0.0.1', '172.31.0.1', '100.64.0.1', 'fd12::1', '2a00:1:2:3::9'].map((address) => [
    address,
    '--lan',
  ]),
])('allows %s only after lend %s', async (address, flag) => {
  const [needed, another] =
    flag === '--lan' ? [{ lan: true }, { ports: [443] }] : [{ ports: [443] }, { lan: true }]
  const rules = { allow: ['a.example'], dns: [address] }
  expect(await judge('a.example', { ...rules, lends: another })).toMatchObject({
    notLent: { command: `paddock node lend ${flag}` },
  })
  expect(await judge('a.example', { ...rules, lends: needed })).toMatchObject({ addresses: [address] })
})

it('keeps only the addresses that passed', async () => {
  const dns = ['10.0.0.1', PUBLIC, '169.254.0.1']
  expect(await judge('a.example', { allow: ['a.example'], dns })).toMatchObject({ addresses: [PUBLIC] })
  expect(await judge('a.example', { other: 'allow', lends: { lan: true }, dns })).toMatchObject({
    addresses: [PUBLIC],
  })
})

it('asks about a lent but unlisted private target even under other = "allow"', async () => {
  const lends = { lan: true, ports: [443] }
  expect(await judge(PUBLIC, { other: 'allow' })).toMatchObject({ verdict: 'allowed', steps: [] })
  expect(await judge('localhost', { other: 'allow', lends })).toMatchObject({
    verdict: 'approved',
    steps: ['ask'],
  })
  expect(await judge('10.0.0.1', { other: 'deny', lends })).toMatchObject({ verdict: 'refused', steps: [] })
  expect(await judge('10.0.0.1')).toMatchObject({ verdict: 'refused', steps: [] })
  expect((await judge('nas.example', { other: 'allow', lends, dns: ['10.0.0.1'] })).steps).toEqual([
    'resolve',
    'ask',
  ])
})
