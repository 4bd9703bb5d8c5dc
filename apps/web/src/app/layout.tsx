import type { ReactNode } from 'react'
import { ApiProvider } from '@/client/api-provider'
import { THEME_SCRIPT } from '@/ui/theme'
import '@/ui/theme.css'

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en" suppressHydrationWarning>
      <head>
        <script>{THEME_SCRIPT}</script>
      </head>
      <body>
        <ApiProvider>{children}</ApiProvider>
      </body>
    </html>
  )
}
