import { Download } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button } from '@/ui/button'
import { CopyButton } from '@/ui/copy'
import { Dialog, DialogActions } from '@/ui/dialog'
import { Checkbox } from '@/ui/field'

function download(text: string): void {
  const link = document.createElement('a')
  link.href = `data:text/plain,${encodeURIComponent(text)}`
  link.download = 'paddock-recovery-codes.txt'
  link.click()
}

export function RecoveryCodes({ codes, onClose }: { codes: string[]; onClose: () => void }): ReactNode {
  const text = `${codes.join('\n')}\n`
  // "Done" comes up where the last button was, so a double click would otherwise lose the codes.
  const [isSaved, setSaved] = useState(false)
  return (
    <Dialog title="Save your recovery codes" onClose={onClose}>
      <p className="text-muted">
        Each stands in for your authenticator once. They are not shown again, so keep them somewhere other
        than that device.
      </p>
      <div className="flex items-start rounded-md border bg-subtle p-1">
        <ul aria-label="Recovery codes" className="grid flex-1 gap-x-6 gap-y-1 p-3 font-mono sm:grid-cols-2">
          {codes.map((code) => (
            <li key={code}>{code}</li>
          ))}
        </ul>
        <CopyButton text={text} label="Copy codes" />
      </div>
      <Checkbox
        label="I have saved them"
        checked={isSaved}
        onChange={({ target }) => setSaved(target.checked)}
      />
      <DialogActions>
        <Button icon={Download} onClick={() => download(text)}>
          Download
        </Button>
        <Button variant="primary" disabled={!isSaved} onClick={onClose}>
          Done
        </Button>
      </DialogActions>
    </Dialog>
  )
}
