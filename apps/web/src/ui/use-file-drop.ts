import { type DOMAttributes, type DragEvent, useState } from 'react'

type DropHandlers = Pick<DOMAttributes<HTMLElement>, 'onDragOver' | 'onDragLeave' | 'onDrop'>

export function useFileDrop(onFiles: (files: File[]) => void): { over: boolean; handlers: DropHandlers } {
  const [over, setOver] = useState(false)
  const claim = (event: DragEvent): boolean => {
    const hasFiles = event.dataTransfer.types.includes('Files')
    if (hasFiles) event.preventDefault()
    return hasFiles
  }
  const handlers: DropHandlers = {
    onDragOver: (event) => setOver(claim(event)),
    onDragLeave: () => setOver(false),
    onDrop(event) {
      setOver(false)
      if (claim(event)) onFiles([...event.dataTransfer.files])
    },
  }
  return { over, handlers }
}
