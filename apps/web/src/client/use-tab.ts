import { useSearchParams } from 'next/navigation'

interface Tab {
  id: string
}

/** The tab that `?tab=` names, or else the first. */
export function useTab<Tabs extends readonly [Tab, ...Tab[]]>(tabs: Tabs): Tabs[number] {
  const wanted = useSearchParams().get('tab')
  return tabs.find(({ id }) => id === wanted) ?? tabs[0]
}
