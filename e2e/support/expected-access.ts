/** Things of one team's owner, shared with nobody. Every name starts with `ours`. */
export interface Ours {
  thread: string
  approval: string
  rule: string
  attachment: string
  token: string
  folder: string
}

/**
 * Who gets past the guard: `anyone`; a `node`; a `caller` with a sign-in or token; an `account`, by sign-in
 * only; or a member whose role is this one or higher.
 */
type Who = 'anyone' | 'node' | 'caller' | 'account' | 'viewer' | 'member' | 'admin' | 'owner'

export interface Expectation {
  who: Who
  /** The scopes of API token that get past it, by their first letters. */
  scopes: string
  /** Input, or for a route a URL, that names one of our things. To others it must not exist. */
  names?: (ours: Ours) => object | string
  /** What an admin gets for that input, if not "forbidden". */
  admin?: 'allowed' | 'not found'
}

const agent = () => ({ name: 'ours-agent' })
const provider = () => ({ name: 'ours-provider' })
const price = () => ({ provider: 'ours-provider', model: 'm', input: 1, output: 1 })
const harnessOnNode = () => ({ name: 'builtin', node: 'ours-node' })
const thread = (ours: Ours) => ({ id: ours.thread })
const colleague = () => ({ email: 'ours-colleague@example.com', role: 'viewer' })

const ANYONE = { who: 'anyone', scopes: 'rcma' } as const
const NODE = { who: 'node', scopes: '' } as const
const ACCOUNT = { who: 'account', scopes: '' } as const
const SEE = { who: 'viewer', scopes: 'rcma' } as const
const READ = { who: 'viewer', scopes: 'rma' } as const
const TALK = { who: 'member', scopes: 'cma' } as const
const MANAGE = { who: 'member', scopes: 'ma' } as const
const ADMINISTER = { who: 'admin', scopes: 'a' } as const
const HIDDEN = { admin: 'not found' } as const
const OVERSEEN = { admin: 'allowed' } as const

/** Written by hand, and not from the permission table, so that a change to either has to be made twice. */
export const EXPECTED: Record<string, Expectation> = {
  'account.me': { who: 'caller', scopes: 'rcma' },
  'account.signIn': ANYONE,
  'account.signOut': ACCOUNT,
  'account.sessions': ACCOUNT,
  'account.revokeSession': ACCOUNT,
  'account.security': ACCOUNT,
  'account.rename': ACCOUNT,
  'account.twoFactor.begin': ACCOUNT,
  'account.twoFactor.confirm': ACCOUNT,
  'account.twoFactor.renewCodes': ACCOUNT,
  'account.twoFactor.turnOff': ACCOUNT,
  'account.requestReset': ANYONE,
  'account.changePassword': ACCOUNT,
  'account.checkLink': ANYONE,
  'account.resetPassword': ANYONE,
  'account.device.start': ANYONE,
  'account.device.collect': ANYONE,
  'account.device.describe': ACCOUNT,
  'account.device.answer': ACCOUNT,

  'agents.list': SEE,
  'agents.get': { ...SEE, ...OVERSEEN, names: agent },
  'agents.network': { ...SEE, ...OVERSEEN, names: agent },
  'agents.spec': { ...MANAGE, names: agent },
  'agents.logs': { ...MANAGE, names: agent },
  'agents.save': {
    ...MANAGE,
    names: () => ({
      from: { spec: { name: 'x', model: { provider: 'x', name: 'x' } } },
      target: { replace: 'ours-agent' },
    }),
  },
  'agents.start': { ...MANAGE, names: agent },
  'agents.stop': { ...MANAGE, ...OVERSEEN, names: agent },
  'agents.remove': { ...MANAGE, ...OVERSEEN, names: agent },

  'approvals.list': SEE,
  'approvals.rules': { ...SEE, ...OVERSEEN, names: () => ({ agent: 'ours-agent' }) },
  'approvals.answer': { ...MANAGE, names: (ours) => ({ id: ours.approval, decision: 'allow' }) },
  'approvals.revokeRule': { ...MANAGE, ...OVERSEEN, names: (ours) => ({ id: ours.rule }) },

  'audit.list': { who: 'admin', scopes: 'rma' },
  'audit.setRetention': { who: 'owner', scopes: '' },
  'budgets.list': READ,
  'budgets.set': {
    ...ADMINISTER,
    ...OVERSEEN,
    names: () => ({ for: { member: colleague().email }, caps: null }),
  },
  'changes.watch': SEE,
  'files.list': { ...TALK, names: () => ({ agent: 'ours-agent' }) },
  'halts.set': { ...MANAGE, ...OVERSEEN, names: () => ({ target: { kind: 'node', name: 'ours-node' } }) },
  'halts.lift': { ...MANAGE, ...OVERSEEN, names: () => ({ target: { kind: 'node', name: 'ours-node' } }) },

  'harnesses.list': READ,
  'harnesses.source': READ,
  'harnesses.install': { ...MANAGE, names: harnessOnNode },
  'harnesses.progress': { ...MANAGE, names: harnessOnNode },
  'harnesses.check': { ...MANAGE, names: harnessOnNode },
  'harnesses.lastCheck': { ...MANAGE, names: harnessOnNode },
  'harnesses.preview': { who: 'admin', scopes: 'ma' },
  'harnesses.add': { who: 'admin', scopes: 'ma' },
  'harnesses.remove': { who: 'admin', scopes: 'ma' },
  'harnesses.signIn.start': { ...MANAGE, names: () => ({ agent: 'ours-agent', action: 'sign-in' }) },
  'harnesses.signIn.read': { ...MANAGE, names: () => ({ agent: 'ours-agent' }) },
  'harnesses.signIn.answer': { ...MANAGE, names: () => ({ agent: 'ours-agent', line: 'code' }) },
  'harnesses.signIn.cancel': { ...MANAGE, names: () => ({ agent: 'ours-agent' }) },

  'invitation.describe': ANYONE,
  'invitation.register': ANYONE,
  'invitation.accept': ACCOUNT,
  'members.list': SEE,
  'members.invite': ADMINISTER,
  'members.invitations': ADMINISTER,
  'members.revokeInvitation': {
    ...ADMINISTER,
    ...OVERSEEN,
    names: () => ({ email: 'ours-invited@example.com' }),
  },
  'members.setRole': { ...ADMINISTER, ...OVERSEEN, names: colleague },
  'members.remove': { ...ADMINISTER, ...OVERSEEN, names: colleague },
  'members.leave': { who: 'viewer', scopes: '' },

  'nodes.list': READ,
  'nodes.issueToken': MANAGE,
  'nodes.joinedWith': MANAGE,
  'nodes.revoke': { ...MANAGE, ...OVERSEEN, names: () => ({ name: 'ours-node' }) },

  'prices.list': READ,
  'prices.set': { who: 'admin', scopes: 'ma', ...OVERSEEN, names: price },
  'prices.clear': { who: 'admin', scopes: 'ma', ...OVERSEEN, names: price },
  'providers.kinds': READ,
  'providers.list': READ,
  'providers.add': { ...MANAGE, names: () => ({ name: 'x', preset: 'ollama', onNode: 'ours-node' }) },
  'providers.test': { ...MANAGE, names: () => ({ preset: 'ollama', onNode: 'ours-node' }) },
  'providers.models': { ...MANAGE, names: provider },
  'providers.edit': { ...MANAGE, ...OVERSEEN, names: provider },
  'providers.remove': { ...MANAGE, ...OVERSEEN, names: provider },

  'secrets.list': { who: 'member', scopes: 'rma' },
  'secrets.set': MANAGE,
  'secrets.remove': { ...MANAGE, ...OVERSEEN, names: () => ({ name: 'ours-secret' }) },
  'setup.status': ANYONE,
  'setup.createOwner': ANYONE,
  'sharing.set': {
    ...MANAGE,
    names: (ours) => ({
      kind: 'folder',
      name: 'ours-node',
      path: ours.folder,
      with: 'team',
      rights: ['use'],
    }),
  },
  'sso.methods': ANYONE,

  'teams.list': ACCOUNT,
  'teams.create': ACCOUNT,
  'teams.switch': ACCOUNT,
  'teams.remove': ACCOUNT,
  'teams.current': SEE,
  'teams.permissions': SEE,
  'teams.rename': ADMINISTER,
  'teams.setJoining': ADMINISTER,
  'teams.setPolicy': ADMINISTER,

  'threads.list': SEE,
  'threads.get': { ...SEE, ...HIDDEN, names: thread },
  'threads.events': { ...SEE, ...HIDDEN, names: thread },
  'threads.watch': { ...SEE, ...HIDDEN, names: (ours) => ({ ...thread(ours), after: 0 }) },
  'threads.rename': { ...TALK, ...HIDDEN, names: (ours) => ({ thread: thread(ours), name: 'x' }) },
  'threads.setModel': { ...TALK, ...HIDDEN, names: (ours) => ({ thread: thread(ours), effort: 'low' }) },
  'threads.share': { ...MANAGE, ...HIDDEN, names: (ours) => ({ thread: thread(ours), shared: true }) },
  'threads.remove': { ...TALK, ...HIDDEN, names: thread },
  'tokens.list': { who: 'viewer', scopes: '' },
  'tokens.create': { who: 'viewer', scopes: '' },
  'tokens.revoke': { who: 'viewer', scopes: '', ...OVERSEEN, names: (ours) => ({ token: ours.token }) },
  'turns.send': { ...TALK, names: () => ({ agent: 'ours-agent', text: 'hi' }) },
  'turns.stop': { ...TALK, ...HIDDEN, names: (ours) => ({ thread: thread(ours) }) },
  'usage.summary': READ,
  'usage.report': READ,
  'usage.calls': READ,

  'GET /healthz': ANYONE,
  'ALL /api/trpc/*': ANYONE,
  'GET /install.sh': ANYONE,
  'GET /downloads/paddock-node.tgz': ANYONE,
  'POST /api/node/join': ANYONE,
  'GET /api/node/self': NODE,
  'ALL /api/node/gateway/:turn/*': NODE,
  'POST /api/node/reserve/:turn': NODE,
  'POST /api/node/secrets/:agent': NODE,
  'POST /api/node/attachments': NODE,
  'GET /api/node/attachments/:id': NODE,
  'POST /api/attachments': TALK,
  'GET /api/attachments/:id': { ...SEE, ...HIDDEN, names: (ours) => `/api/attachments/${ours.attachment}` },
  'GET /api/threads/:id/export': { ...SEE, ...HIDDEN, names: (ours) => `/api/threads/${ours.thread}/export` },
  'GET /api/files': { ...TALK, names: () => '/api/files?agent=ours-agent&path=x' },
  'PUT /api/files': { ...MANAGE, names: () => '/api/files?agent=ours-agent&path=x' },
  'GET /api/usage/export': READ,
  'GET /api/audit/export': { who: 'admin', scopes: 'rma' },
  'POST /v1/chat/completions': {
    ...TALK,
    names: () => ({ model: 'ours-agent', messages: [{ role: 'user', content: 'hi' }] }),
  },
  'GET /v1/models': TALK,
  'GET /v1/models/:name': { ...TALK, names: () => '/v1/models/ours-agent' },
}
