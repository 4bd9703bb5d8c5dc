import { flags } from './flags'
import { note, print, printJson } from './output'
import { visibleLine } from './visible'

type Cell = string | number | null | undefined

/** Each heading, with how to get its cell from a row. */
export type Columns<Row> = Record<string, (row: Row) => Cell>

/** One long cell pushes out its own row, and not all the others. */
const MAX_PADDING = 48

export function alignRows(rows: Cell[][]): string {
  const lines = rows.map((row) => row.map((cell) => visibleLine(String(cell ?? '')) || '-'))
  const widths = (lines[0] ?? []).map((_, column) =>
    lines.reduce((widest, line) => Math.max(widest, Math.min(line[column]?.length ?? 0, MAX_PADDING)), 0),
  )
  const align = (line: string[]): string =>
    line.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')
  return lines.map((line) => align(line).trimEnd()).join('\n')
}

/** An array with --json, and otherwise a table. `whenEmpty` names the next step. */
export function printList<Row>(rows: Row[], columns: Columns<Row>, whenEmpty: string): void {
  if (flags.json) return printJson(rows)
  if (rows.length === 0) return note(whenEmpty)
  const cells = rows.map((row) => Object.values(columns).map((cellOf) => cellOf(row)))
  print(alignRows([Object.keys(columns), ...cells]))
}

/** To the minute, in this machine's time zone. */
export function localTime(iso: string): string {
  const time = new Date(iso)
  const shifted = new Date(time.getTime() - time.getTimezoneOffset() * 60_000)
  return shifted.toISOString().slice(0, 16).replace('T', ' ')
}
