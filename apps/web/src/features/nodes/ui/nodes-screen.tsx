import { useQuery } from '@tanstack/react-query'
import { Plus, Server } from 'lucide-react'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { Loaded } from '@/client/loaded'
import { useCan } from '@/client/signed-in'
import { useFlag } from '@/client/use-flag'
import type { NodeView } from '@/client/views'
import { Button } from '@/ui/button'
import { Empty, Page } from '@/ui/page'
import { AddMachineDialog } from './add-machine-dialog'
import { NodeCard } from './node-card'

/** Nothing announces a change of load. */
const LOAD_POLL_MS = 5000

/** `stopFor` draws a node's emergency stop. */
export function NodesScreen({ stopFor }: { stopFor: (node: NodeView) => ReactNode }): ReactNode {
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
            list.map((node) => <NodeCard key={node.id} node={node} stop={stopFor(node)} />)
          ) : (
            <Empty
              icon={Server}
              title="No machine is yours or shared with you"
              about={
                add
                  ? 'Any Linux or WSL2 machine will do. It only dials out, so it needs no open port, and it is private until you share it. A Mac can join too, but the sandbox for macOS has never run on one.'
                  : 'A machine is private until its owner shares it.'
              }
              actions={add}
            />
          )
        }
      </Loaded>
      {adding && add && <AddMachineDialog onClose={() => setAdding(false)} />}
    </Page>
  )
}
