import { type PointerEvent, type ReactNode, useState } from 'react'
import { classes } from '@/ui/classes'
import { type Stacks, axisTop } from './stack-days'

const COLOURS = ['text-accent', 'text-amber', 'text-good', 'text-violet', 'text-ink', 'text-edge']
const DAY = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' })
/** So that the bars of a short period do not grow as wide as the page. */
const FEWEST_SLOTS = 7

const dayName = (day: string): string => DAY.format(new Date(day))

interface Props {
  stacks: Stacks
  format: (value: number) => string
}

/** Stacked bars, one a day. The legend reads out the day under the pointer, or the one that arrow keys pick. */
export function UsageChart({ stacks, format }: Props): ReactNode {
  const { layers, days } = stacks
  const [picked, setPicked] = useState<number | null>(null)
  const last = days.length - 1
  const day = picked === null ? undefined : days[picked]
  const top = axisTop(Math.max(...days.map(({ total }) => total)))
  const values = day?.values ?? layers.map(({ total }) => total)
  const heading = `${day ? dayName(day.day) : 'Whole period'}: ${format(values.reduce((sum, value) => sum + value, 0))}`
  const ticks = [...new Set([0, Math.round(last / 2), last])].flatMap((index) => days[index]?.day ?? [])

  function point({ clientX, currentTarget }: PointerEvent): void {
    const { left, width } = currentTarget.getBoundingClientRect()
    setPicked(Math.max(0, Math.min(last, Math.floor(((clientX - left) / width) * days.length))))
  }
  return (
    <figure
      aria-label="Usage by day"
      className="grid grid-cols-1 gap-x-8 gap-y-4 card p-4 lg:grid-cols-[minmax(0,1fr)_13rem]"
    >
      <div className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-2 gap-y-1.5 pt-2 text-xs text-muted tabular-nums">
        <div aria-hidden className="-my-2 flex flex-col justify-between text-right">
          {[top, top / 2, 0].map((value) => (
            <span key={value}>{format(value)}</span>
          ))}
        </div>
        <div
          onPointerMove={point}
          onPointerDown={point}
          onPointerLeave={({ pointerType }) => pointerType === 'mouse' && setPicked(null)}
          className="relative h-48 rounded-xs outline-offset-2 outline-accent has-focus-visible:outline-2"
        >
          <Bars days={days} top={top} picked={picked} />
          <input
            type="range"
            aria-label="Day"
            aria-valuetext={[
              heading,
              ...layers.map(({ name }, layer) => `${name} ${format(values[layer] ?? 0)}`),
            ].join(', ')}
            max={last}
            value={picked ?? last}
            onChange={({ target }) => setPicked(target.valueAsNumber)}
            onFocus={() => setPicked(picked ?? last)}
            onBlur={() => setPicked(null)}
            className="sr-only"
          />
        </div>
        <div
          aria-hidden
          className={classes('col-start-2 flex', last === 0 ? 'justify-center' : 'justify-between')}
        >
          {ticks.map((tick) => (
            <span key={tick}>{dayName(tick)}</span>
          ))}
        </div>
      </div>
      <figcaption className="grid grid-cols-1 content-start gap-1.5 tabular-nums">
        <p className="font-medium">{heading}</p>
        {layers.map(({ name }, layer) => (
          <p key={layer} className="flex items-center gap-2">
            <span
              aria-hidden
              className={classes('size-2.5 shrink-0 rounded-xs bg-current', COLOURS[layer])}
            />
            <span title={name} className="min-w-0 flex-1 truncate">
              {name}
            </span>
            <span className="text-muted">{format(values[layer] ?? 0)}</span>
          </p>
        ))}
      </figcaption>
    </figure>
  )
}

/** One unit across is a day, and the height is 1. */
function Bars({
  days,
  top,
  picked,
}: {
  days: Stacks['days']
  top: number
  picked: number | null
}): ReactNode {
  const width = 0.75 * Math.min(days.length / FEWEST_SLOTS, 1)
  return (
    <svg
      aria-hidden
      viewBox={`0 0 ${days.length} 1`}
      preserveAspectRatio="none"
      className="size-full overflow-visible"
    >
      {picked !== null && <rect x={picked} width={1} height={1} className="fill-hover" />}
      {[0, 0.5, 1].map((y) => (
        <line
          key={y}
          x2={days.length}
          y1={y}
          y2={y}
          vectorEffect="non-scaling-stroke"
          className="stroke-line"
        />
      ))}
      {days.map(({ day, values }, index) =>
        values.map(
          (value, layer) =>
            value > 0 && (
              <rect
                key={`${day}/${layer}`}
                x={index + (1 - width) / 2}
                y={1 - values.slice(0, layer + 1).reduce((sum, below) => sum + below) / top}
                width={width}
                height={value / top}
                className={classes('fill-current', COLOURS[layer])}
              />
            ),
        ),
      )}
    </svg>
  )
}
