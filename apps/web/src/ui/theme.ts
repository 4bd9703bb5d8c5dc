export type Theme = 'system' | 'light' | 'dark'

const KEY = 'paddock-theme'

/** Runs before the first paint, so that a page never flashes in the other theme. */
export const THEME_SCRIPT = `document.documentElement.dataset.theme = localStorage.getItem('${KEY}') ?? 'system'`

export function currentTheme(): Theme {
  const { theme } = document.documentElement.dataset
  return theme === 'light' || theme === 'dark' ? theme : 'system'
}

export function setTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme
  localStorage.setItem(KEY, theme)
}
