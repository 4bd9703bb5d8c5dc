/** One line of `paddock doctor`. */
export interface Finding {
  check: string
  /** `todo` is a step that a new machine has not taken yet. Only `fail` fails the command. */
  status: 'ok' | 'todo' | 'warn' | 'fail'
  detail: string
  cure?: string
  command?: string
}
