import { type FieldIssue, PaddockError } from '@paddock/contracts/errors'
import { type ReactNode, useState } from 'react'
import { useForm } from 'react-hook-form'
import { TomlError, parse, stringify } from 'smol-toml'
import { failureOf } from '@/client/failure'
import { Form, FormError, Submit, showFailure } from '@/client/form'
import { Segmented } from '@/ui/segmented'
import { SpecFields } from './spec-fields'
import { type WrittenSpec, toValues, withValues } from './spec-values'
import { TomlEditor } from './toml-editor'

export type Submission = { source: string } | { spec: WrittenSpec }
type Mode = 'form' | 'toml'

interface Props {
  /** The TOML to start from. When it changes, the editor starts again from it. */
  source: string
  /** The node that holds an existing agent's files. */
  placedOn?: string | null
  submit: string
  onSubmit: (submission: Submission) => Promise<void>
}

/** One spec in two views. What was typed in either carries over to the other. */
export function SpecEditor(props: Props): ReactNode {
  const [mode, setMode] = useState<Mode>('form')
  // A new agent's starting text follows the lists of nodes and providers, which must not wipe the form.
  return (
    <Views
      key={props.placedOn === undefined ? 'new' : props.source}
      {...props}
      mode={mode}
      setMode={setMode}
    />
  )
}

function Views({
  source,
  placedOn,
  submit,
  onSubmit,
  mode,
  setMode,
}: Props & { mode: Mode; setMode: (mode: Mode) => void }): ReactNode {
  const [text, setText] = useState(source)
  const [issues, setIssues] = useState<FieldIssue[]>([])
  const form = useForm({ defaultValues: toValues(parse(source)) })

  /** Unless a field was changed, the text stands as it is, comments and all. */
  function changedSpec(): WrittenSpec | null {
    const written = parse(text)
    const spec = withValues(written, form.getValues())
    return stringify(spec) === stringify(written) ? null : spec
  }
  function fail(error: unknown): void {
    const failure = error instanceof TomlError ? notToml(error) : failureOf(error)
    if (mode === 'toml' && failure.issues.length > 0) setIssues(failure.issues)
    else showFailure(form, failure)
  }
  function switchTo(next: Mode): void {
    form.clearErrors()
    setIssues([])
    try {
      if (next === 'form') form.reset(toValues(parse(text)))
      const spec = next === 'toml' && changedSpec()
      if (spec) setText(stringify(spec))
      setMode(next)
    } catch (error) {
      fail(error)
    }
  }
  async function save(): Promise<void> {
    setIssues([])
    const spec = mode === 'form' && changedSpec()
    await onSubmit(spec ? { spec } : { source: text }).catch(fail)
  }

  return (
    <Form form={form} onSubmit={save}>
      <Segmented label="Edit as" value={mode} onChange={switchTo} options={{ form: 'Form', toml: 'TOML' }} />
      {mode === 'form' ? (
        <SpecFields placedOn={placedOn} />
      ) : (
        <TomlEditor text={text} onChange={setText} issues={issues} />
      )}
      <FormError />
      <div className="flex items-center gap-3">
        <Submit>{submit}</Submit>
        {mode === 'form' && /(?:^|\s)#/.test(text) && (
          <p className="text-muted">Saving a change from the form drops the TOML’s comments.</p>
        )}
      </div>
    </Form>
  )
}

function notToml({ line, message }: TomlError): PaddockError {
  const [reason = ''] = message.split('\n')
  return new PaddockError('invalid', reason, { issues: [{ path: '', line, message: reason }] })
}
