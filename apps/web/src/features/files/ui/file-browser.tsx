import { useQuery } from '@tanstack/react-query'
import { FolderOpen, RotateCw, Upload as UploadIcon, X } from 'lucide-react'
import Link from 'next/link'
import { useSearchParams } from 'next/navigation'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { Loaded } from '@/client/loaded'
import type { AgentView } from '@/client/views'
import { Button, ButtonLink, IconButton } from '@/ui/button'
import { Callout } from '@/ui/callout'
import { chooseFiles } from '@/ui/choose-files'
import { classes } from '@/ui/classes'
import { ConfirmDialog } from '@/ui/confirm'
import { Empty } from '@/ui/page'
import { useFileDrop } from '@/ui/use-file-drop'
import type { Root } from './file-url'
import { FolderTable, folderHref, joinPath } from './folder-table'
import { type Uploads, useUploads } from './use-uploads'
import { WorktreePicker } from './worktree-picker'

const PAGE = 200

export function FileBrowser({ agent: { name, worktrees, access } }: { agent: AgentView }): ReactNode {
  const asked = useSearchParams().get('thread')
  const root = { agent: name, thread: (worktrees && asked) || undefined }
  return (
    <>
      {worktrees && <WorktreePicker root={root} />}
      {/* Keyed, so that an upload which waits for an answer cannot land in another worktree. */}
      <Folder key={root.thread} root={root} mayUpload={access.rights.includes('configure')} />
    </>
  )
}

function Folder({ root, mayUpload }: { root: Root; mayUpload: boolean }): ReactNode {
  const search = useSearchParams()
  const path = search.get('path') ?? ''
  const offset = Math.max(Number.parseInt(search.get('from') ?? '') || 0, 0)
  const folder = useQuery(
    trpc.files.list.queryOptions({ ...root, path, offset, limit: PAGE }, { staleTime: 0 }),
  )
  const uploads = useUploads(root)

  async function uploadAll(files: File[]): Promise<void> {
    for (const file of files) {
      const listed = folder.data?.entries.some(({ name }) => name === file.name)
      await uploads.upload(file, joinPath(path, file.name), { listed })
    }
  }
  const drop = useFileDrop((files) => void uploadAll(files))

  return (
    <div
      {...(mayUpload && drop.handlers)}
      className={classes(
        'grid grid-cols-1 gap-3 rounded-lg outline-offset-4 outline-accent',
        drop.over && 'outline-2 outline-dashed',
      )}
    >
      <div className="flex items-center gap-2">
        <Breadcrumbs root={root} path={path} />
        <IconButton icon={RotateCw} label="Refresh" onClick={() => void folder.refetch()} />
        {mayUpload && (
          <Button icon={UploadIcon} onClick={() => chooseFiles((files) => void uploadAll(files))}>
            Upload
          </Button>
        )}
      </div>
      <UploadList {...uploads} />
      <Loaded query={folder}>
        {({ entries, total }) => (
          <>
            {total > 0 ? (
              <FolderTable root={root} path={path} entries={entries} />
            ) : (
              <Empty
                icon={FolderOpen}
                title="This folder is empty"
                about={mayUpload && 'Drop files here to upload them.'}
              />
            )}
            {(total > PAGE || offset > 0) && (
              <div className="flex items-center gap-2">
                <p className="flex-1 text-muted">
                  {offset + 1} to {offset + entries.length} of {total}
                </p>
                {offset > 0 && <ButtonLink href={folderHref(root, path, offset - PAGE)}>Previous</ButtonLink>}
                {offset + PAGE < total && (
                  <ButtonLink href={folderHref(root, path, offset + PAGE)}>Next</ButtonLink>
                )}
              </div>
            )}
          </>
        )}
      </Loaded>
    </div>
  )
}

function Breadcrumbs({ root, path }: { root: Root; path: string }): ReactNode {
  const names = path.split('/').filter(Boolean)
  return (
    <nav aria-label="Folder" className="flex min-w-0 flex-1 flex-wrap items-center gap-x-1.5 wrap-anywhere">
      {[root.agent, ...names].map((name, depth) =>
        depth === names.length ? (
          <span key={depth} className="font-medium">
            {name}
          </span>
        ) : (
          <span key={depth} className="text-muted">
            <Link href={folderHref(root, names.slice(0, depth).join('/'))} className="link mr-1.5">
              {name}
            </Link>
            /
          </span>
        ),
      )}
    </nav>
  )
}

function UploadList({ uploads, upload, dismiss }: Uploads): ReactNode {
  const asking = uploads.find(({ state }) => state === 'exists')
  return (
    <>
      {uploads.map(({ path, state, share, error }) =>
        state === 'failed' ? (
          <Callout
            key={path}
            tone="bad"
            title={`${path} was not uploaded.`}
            action={<IconButton icon={X} label="Dismiss" onClick={() => dismiss({ path, state })} />}
          >
            {error}
          </Callout>
        ) : (
          <label key={path} className="flex items-center gap-3 card px-4 py-2">
            <span className="min-w-0 flex-1 truncate">Uploading {path}</span>
            <progress value={share} className="h-2 w-32 accent-ink" />
          </label>
        ),
      )}
      {asking && (
        <ConfirmDialog
          key={asking.path}
          verb="Replace"
          title={`Replace ${asking.path}?`}
          onConfirm={() => void upload(asking.file, asking.path, { overwrite: true })}
          onClose={() => dismiss(asking)}
        >
          {asking.error ?? 'The agent’s folder has a file of this name. Replacing it cannot be undone.'}
        </ConfirmDialog>
      )}
    </>
  )
}
