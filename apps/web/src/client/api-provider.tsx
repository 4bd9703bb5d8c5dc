'use client'

import { QueryClientProvider } from '@tanstack/react-query'
import { type ReactNode, useEffect } from 'react'
import { Toasts } from '@/ui/toast'
import { showNotice } from './access-change'
import { queryClient } from './query-client'

export function ApiProvider({ children }: { children: ReactNode }): ReactNode {
  useEffect(showNotice, [])
  return (
    <QueryClientProvider client={queryClient}>
      {children}
      <Toasts />
    </QueryClientProvider>
  )
}
