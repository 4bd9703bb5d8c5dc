import type { ReactNode } from 'react'
import { splitLinks } from './split-links'

/** Plain text whose https addresses open in a new tab. Each shows in full. */
export function LinkedText({ text }: { text: string }): ReactNode {
  return splitLinks(text).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <a key={index} href={piece} target="_blank" rel="noreferrer" className="text-accent underline">
        {piece}
      </a>
    ),
  )
}
