/** An agent's folder, or with `thread` that thread's worktree. */
export interface Root {
  agent: string
  thread?: string
}

export function fileUrl({ agent, thread }: Root, path: string): string {
  return `/api/files?${new URLSearchParams({ agent, ...(thread && { thread }), path })}`
}

/** The download behind a link that an agent wrote, or null if the link names nothing in its folder. */
export function linkedFileUrl(root: Root, folder: string | null, href: string): string | null {
  const [target = ''] = href.split(/[?#]/)
  // Unlike decodeURIComponent, this does not throw on a stray percent sign.
  const written =
    new URLSearchParams(`path=${target.replaceAll(/[+&]/g, encodeURIComponent)}`).get('path') ?? ''
  const inside = folder && written.startsWith(`${folder}/`) ? written.slice(folder.length + 1) : written
  const path = inside.replace(/^(?:\.\/)+/, '').replace(/(?::\d+){1,2}$/, '')
  if (path === '' || path.startsWith('/') || path.split('/').includes('..')) return null
  return fileUrl(root, path)
}
