const NAMES = ['action', 'actor', 'target', 'from', 'to'] as const

/** As they are in the page's address and its form. Empty means any. */
export type Filters = Record<(typeof NAMES)[number], string>

export function filtersIn(params: URLSearchParams): Filters {
  return Object.fromEntries(NAMES.map((name) => [name, params.get(name)?.trim() ?? ''])) as Filters
}

function given(filters: Filters): Record<string, string> {
  return Object.fromEntries(Object.entries(filters).filter(([, value]) => value))
}

export function addressOf(filters: Filters): string {
  const search = new URLSearchParams(given(filters)).toString()
  return search ? `/audit?${search}` : '/audit'
}

/** What is no day is passed on, for the server to take or to explain. */
function momentOf(day: string, time: string): string {
  const moment = new Date(`${day}T${time}`)
  return Number.isNaN(moment.getTime()) ? day : moment.toISOString()
}

/** For the API, which reads a bare date as a UTC day, while the page shows the reader's own time. */
export function queryOf(filters: Filters): Record<string, string> {
  return given({
    ...filters,
    from: momentOf(filters.from, '00:00'),
    to: momentOf(filters.to, '23:59:59.999'),
  })
}
