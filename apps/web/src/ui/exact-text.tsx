import type { ReactNode } from 'react'

/** All that draws nothing, poses as a space or reorders its neighbours, but for space, tab and newline. */
const UNSEEN = /((?![ \t\n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u

function codePoint(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`
}

/** Text that someone must be able to trust their eyes on: every character shows, in the order it is stored. */
export function ExactText({ text }: { text: string }): ReactNode {
  return (
    <bdo dir="ltr" className="font-mono whitespace-pre-wrap [font-variant-ligatures:none] wrap-anywhere">
      {text.split(UNSEEN).map((piece, index) =>
        index % 2 === 0 ? (
          piece
        ) : (
          <mark
            key={index}
            title="An invisible character"
            className="mx-px rounded-sm bg-bad px-0.5 text-canvas"
          >
            {codePoint(piece)}
          </mark>
        ),
      )}
    </bdo>
  )
}
