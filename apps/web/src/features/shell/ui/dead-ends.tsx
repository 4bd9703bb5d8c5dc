import type { ReactNode } from 'react'
import { Button, ButtonLink } from '@/ui/button'
import { Callout } from '@/ui/callout'
import { SoloPage } from '@/ui/page'

export function NotFoundScreen(): ReactNode {
  return (
    <SoloPage title="There is no such page" about="Check the address, or start from Home.">
      <ButtonLink href="/">Go to Home</ButtonLink>
    </SoloPage>
  )
}

export function CrashScreen({ error }: { error: Error }): ReactNode {
  return (
    <SoloPage
      title="This page has crashed"
      about="Your agents are not affected. After an upgrade of the server, reloading is the cure."
    >
      <Callout tone="bad">{error.message}</Callout>
      <Button onClick={() => location.reload()}>Reload</Button>
    </SoloPage>
  )
}
