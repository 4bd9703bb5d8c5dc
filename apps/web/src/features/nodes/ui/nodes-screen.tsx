import { useQuery } from '@tanstack/react-query'
import { Plus, Server } from 'lucide-react'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { Loaded } from '@/client/loaded'
import { useCan } from '@/client/signed-in'
import { useFlag } from '@/client/use-flag'
import { Button } from '@/ui/button'
import { Empty, Page } from '@/ui/page'
import { AddMachineDialog } from './add-machine-dialog'
import { NodeCard } from './node-card'

/** Nothing announces a change of load. */
const LOAD_POLL_MS = 5000

export function NodesScreen(): ReactNode {
  const nodes = useQuery(trpc.nodes.list.queryOptions(undefined, { refetchInterval: LOAD_POLL_MS }))
  const [adding, setAdding] = useFlag('add')
  const add = useCan()('node.manage') && (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      Add a machine
    </Button>
  )
  return (
    <Page
      title="Nodes"
      about="The machines on which agents run, each in a sandbox."
      actions={nodes.data?.length ? add : null}
    >
      <Loaded query={nodes}>
        {(list) =>
          list.length > 0 ? (
            list.map((node) => <NodeCard key={node.id} node={node} />)
          ) : (
            <Empty
              icon={Server}
              title="No machine has joined yet"
              about="Any Linux or WSL2 machine will do. It only dials out, so it needs no open port."
              actions={add}
            />
          )
        }
      </Loaded>
      {adding && add && <AddMachineDialog onClose={() => setAdding(false)} />}
    </Page>
  )
}
