import { LIMITS, formatBytes } from '@paddock/contracts/limits'
import { useState } from 'react'
import { failureOf } from '@/client/failure'
import { refresh } from '@/client/query-client'
import { sendFile } from '@/client/send-file'
import { type Root, fileUrl } from './file-url'

interface Upload {
  file: File
  path: string
  /** `exists`: it waits to be told whether to replace what is there. */
  state: 'sending' | 'exists' | 'failed'
  share?: number
  error?: string
}

export interface Uploads {
  uploads: Upload[]
  upload: (file: File, path: string, options: { overwrite?: boolean; listed?: boolean }) => Promise<void>
  /** Does nothing if the upload has moved on to another state meanwhile. */
  dismiss: (upload: Pick<Upload, 'path' | 'state'>) => void
}

export function useUploads(root: Root): Uploads {
  const [uploads, setUploads] = useState<Upload[]>([])
  const dismiss: Uploads['dismiss'] = ({ path, state }) =>
    setUploads((all) => all.filter((other) => other.path !== path || other.state !== state))

  const upload: Uploads['upload'] = async (file, path, { overwrite, listed }) => {
    const show = (change: Omit<Upload, 'file' | 'path'>): void =>
      setUploads((all) => [...all.filter((other) => other.path !== path), { file, path, ...change }])
    if (file.size > LIMITS.uploadBytes)
      return show({ state: 'failed', error: `An upload may be at most ${formatBytes(LIMITS.uploadBytes)}.` })
    if (listed) return show({ state: 'exists' })
    show({ state: 'sending' })
    try {
      const url = fileUrl(root, path) + (overwrite ? '&overwrite=1' : '')
      await sendFile({ method: 'PUT', url, file, onProgress: (share) => show({ state: 'sending', share }) })
      await refresh('files')
      dismiss({ path, state: 'sending' })
    } catch (error) {
      const { code, message } = failureOf(error)
      show({ state: code === 'conflict' && !overwrite ? 'exists' : 'failed', error: message })
    }
  }
  return { uploads, upload, dismiss }
}
