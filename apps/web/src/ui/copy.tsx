import { Check, Copy } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { IconButton } from './button'
import { classes } from './classes'
import { toast } from './toast'

/** `navigator.clipboard` is missing on plain HTTP. The older command works everywhere. */
function copyText(text: string): boolean {
  const supply = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text)
    event.preventDefault()
  }
  document.addEventListener('copy', supply)
  const copied = document.execCommand('copy')
  document.removeEventListener('copy', supply)
  return copied
}

export function CopyButton({
  text,
  label,
  className,
}: {
  text: string
  label: string
  className?: string
}): ReactNode {
  const [copied, setCopied] = useState(false)
  useEffect(() => {
    if (!copied) return undefined
    const timer = setTimeout(() => setCopied(false), 2000)
    return () => clearTimeout(timer)
  }, [copied])

  function copy(): void {
    if (copyText(text)) setCopied(true)
    else toast('This browser refused to copy. Select the text and copy it by hand.')
  }
  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={copied ? 'Copied' : label}
      className={className}
      onClick={copy}
    />
  )
}

export function CommandLine({ command, className }: { command: string; className?: string }): ReactNode {
  return (
    <div
      className={classes(
        'flex items-start gap-2 rounded-md border bg-canvas py-0.5 pr-0.5 pl-2.5',
        className,
      )}
    >
      <code className="min-w-0 flex-1 py-1 text-xs leading-5 whitespace-pre-wrap text-ink wrap-anywhere">
        {command}
      </code>
      <CopyButton text={command} label="Copy command" />
    </div>
  )
}
