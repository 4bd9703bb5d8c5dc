import type { ReactNode } from 'react'

export function Settings({ children }: { children: ReactNode }): ReactNode {
  return <div className="divide-y card">{children}</div>
}

/** One row of `Settings`: what it is, and beside that its controls. */
export function Setting({
  title,
  about,
  children,
}: {
  title: string
  about?: ReactNode
  children: ReactNode
}): ReactNode {
  return (
    <section className="grid grid-cols-1 gap-x-10 gap-y-3 p-4 lg:grid-cols-2 lg:p-5">
      <div>
        <h2 className="font-semibold">{title}</h2>
        {about && <p className="mt-0.5 text-muted">{about}</p>}
      </div>
      <div className="grid grid-cols-1 content-start gap-3 wrap-anywhere">{children}</div>
    </section>
  )
}
