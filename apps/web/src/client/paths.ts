/** The addresses that take a name or an id. Any screen may link to any other, so they live below them all. */
export const paths = {
  agent: (name: string, tab?: string): string =>
    `/agents/${encodeURIComponent(name)}${tab ? `?tab=${tab}` : ''}`,
  thread: (id: string): string => `/threads/${id}`,
  newThread: (agent?: string): string => `/new/thread${agent ? `?${new URLSearchParams({ agent })}` : ''}`,
  newAgent: '/new/agent',
  addHarness: '/harnesses?add',
  addMachine: '/nodes?add',
  addProvider: '/providers?add',
}
