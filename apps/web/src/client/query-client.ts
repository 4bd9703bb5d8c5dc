import { type Query, QueryClient } from '@tanstack/react-query'

export const queryClient = new QueryClient({
  defaultOptions: {
    // A laptop with no network still reaches its own server. Failed queries run again when the socket is back.
    queries: { networkMode: 'always', retry: false, staleTime: 5000 },
    mutations: { networkMode: 'always' },
  },
})

/** An answer that is on its way may be older than the change. It is not thrown away, but asked for again. */
async function refreshQuery({ queryKey, state }: Query): Promise<void> {
  const invalidate = (): Promise<void> =>
    queryClient.invalidateQueries({ queryKey, exact: true }, { cancelRefetch: false })
  if (state.fetchStatus === 'fetching') await invalidate()
  await invalidate()
}

/** Reads again every query under a path, such as `agents` or `threads.list`, or with no path all of them. */
export async function refresh(path?: string): Promise<void> {
  const queries = queryClient.getQueryCache().findAll(path ? { queryKey: [path.split('.')] } : {})
  await Promise.all(queries.map(refreshQuery))
}
