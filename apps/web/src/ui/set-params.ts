/** Changes some of the address's parameters and keeps the rest. An empty value removes its parameter. */
export function setParams(changes: Record<string, string>): void {
  const url = new URL(location.href)
  for (const [name, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(name, value)
    else url.searchParams.delete(name)
  }
  history.replaceState(null, '', url)
}
