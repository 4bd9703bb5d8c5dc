/** What a node serves on the sockets that it dials. */
export const CALL_PATHS = {
  trpc: '/trpc',
  /** `GET` or `PUT`, with `?agent=<id>&path=<relative path>`, `&overwrite=1` to replace a file, and `&thread=<id>` for a worktree. */
  file: '/file',
} as const

export interface FolderEntry {
  name: string
  kind: 'file' | 'folder' | 'link' | 'other'
  bytes: number
  modifiedAt: string
}

export interface FolderPage {
  /** Folders first, then by name. */
  entries: FolderEntry[]
  total: number
}
