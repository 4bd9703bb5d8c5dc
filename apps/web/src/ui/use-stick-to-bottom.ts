import { type RefCallback, useCallback, useRef, useState } from 'react'

const NEAR_PX = 24

export interface StickToBottom {
  /** For the element that scrolls. Its one child holds the content. */
  attach: RefCallback<HTMLElement>
  stuck: boolean
  stick: () => void
  /** Call before content is added at the top, to keep the reader's place. */
  holdPlace: () => void
}

/** Follows growing content, until the reader scrolls up, and again once they are back at the end. */
export function useStickToBottom(): StickToBottom {
  const box = useRef<HTMLElement>(null)
  const following = useRef(true)
  const heldFromEnd = useRef<number>(null)
  const [stuck, setStuck] = useState(true)

  const attach = useCallback((element: HTMLElement) => {
    box.current = element
    let lastTop = element.scrollTop
    function onScroll(): void {
      if (element.scrollHeight - element.scrollTop - element.clientHeight < NEAR_PX) following.current = true
      else if (element.scrollTop < lastTop) following.current = false
      lastTop = element.scrollTop
      setStuck(following.current)
    }
    const observer = new ResizeObserver(() => {
      if (heldFromEnd.current !== null) element.scrollTop = element.scrollHeight - heldFromEnd.current
      else if (following.current) element.scrollTop = element.scrollHeight
      heldFromEnd.current = null
      lastTop = element.scrollTop
    })
    for (const observed of [element, ...element.children]) observer.observe(observed)
    element.addEventListener('scroll', onScroll)
    return () => {
      observer.disconnect()
      element.removeEventListener('scroll', onScroll)
    }
  }, [])

  const stick = useCallback(() => {
    following.current = true
    box.current?.scrollTo({ top: box.current.scrollHeight })
  }, [])

  const holdPlace = useCallback(() => {
    if (box.current) heldFromEnd.current = box.current.scrollHeight - box.current.scrollTop
  }, [])

  return { attach, stuck, stick, holdPlace }
}
