import type { ReactNode } from 'react'
import { classes } from './classes'
import { Scroller } from './scroller'

export interface Column<Row> {
  title: string
  cell: (row: Row) => ReactNode
  /** `actions` are set to the right like numbers, and their title is only for screen readers. */
  kind?: 'number' | 'actions'
  /** Left out on a narrow screen. */
  minor?: boolean
}

interface Props<Row> {
  label: string
  rows: Row[]
  keyOf: (row: Row) => string
  columns: Column<Row>[]
}

export function Table<Row>({ label, rows, keyOf, columns }: Props<Row>): ReactNode {
  const layout = ({ kind, minor }: Column<Row>): string =>
    classes(
      'px-3 first:pl-4 last:pr-4',
      kind ? 'text-right whitespace-nowrap tabular-nums' : 'text-left',
      minor && 'max-lg:hidden',
    )
  return (
    <Scroller className="card">
      <table aria-label={label} className="w-full">
        <thead>
          <tr className="bg-subtle text-xs text-muted">
            {columns.map((column) => (
              <th key={column.title} className={classes(layout(column), 'h-8 font-medium whitespace-nowrap')}>
                <span className={classes(column.kind === 'actions' && 'sr-only')}>{column.title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)} className="border-t">
              {columns.map((column) => (
                <td key={column.title} className={classes(layout(column), 'h-10 py-2')}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  )
}
