import type { ReactNode } from 'react'

export function FieldGroup({
  title,
  about,
  children,
}: {
  title: string
  about: string
  children: ReactNode
}): ReactNode {
  return (
    <section className="grid grid-cols-1 gap-x-8 gap-y-4 p-5 lg:grid-cols-[13rem_minmax(0,1fr)]">
      <div>
        <h2 className="font-semibold">{title}</h2>
        <p className="text-muted">{about}</p>
      </div>
      <div className="grid grid-cols-1 gap-4">{children}</div>
    </section>
  )
}

export function Pair({ children }: { children: ReactNode }): ReactNode {
  return <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">{children}</div>
}
