import {
  Component,
  type ComponentProps,
  type ReactNode,
  createContext,
  memo,
  use,
  useDeferredValue,
} from 'react'
import ReactMarkdown, { type Components, type ExtraProps } from 'react-markdown'
import rehypeHighlight from 'rehype-highlight'
import remarkGfm from 'remark-gfm'
import { CopyButton } from './copy'
import { Scroller } from './scroller'

/** Parsing more would freeze the page, so a longer text is shown as it was written. */
const MAX_PARSED = 100_000

/** Where a relative link leads. Null leaves it as text. */
export const RelativeLinks = createContext<(href: string) => string | null>(() => null)

type SyntaxNode = NonNullable<ExtraProps['node']>['children'][number]

function textOf(node: SyntaxNode): string {
  return 'children' in node ? node.children.map(textOf).join('') : node.value
}

function Anchor({ href, children }: { href?: string; children?: ReactNode }): ReactNode {
  const resolve = use(RelativeLinks)
  if (href && /^(?:https?:\/\/|mailto:)/i.test(href)) {
    return (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    )
  }
  const download = href && resolve(href)
  if (!download) return children
  return (
    <a href={download} download>
      {children}
    </a>
  )
}

function CodeBlock({ node, children }: ComponentProps<'pre'> & ExtraProps): ReactNode {
  return (
    <div className="prose-block relative rounded-md border bg-subtle">
      <Scroller className="mr-9 py-2 pl-3">
        <pre className="text-xs leading-5">{children}</pre>
      </Scroller>
      <CopyButton text={node ? textOf(node) : ''} label="Copy code" className="absolute top-1 right-1" />
    </div>
  )
}

const COMPONENTS: Components = {
  a: Anchor,
  // Loading a picture would send whatever is in its address to a host of the writer's choice.
  img: ({ src, alt }) => (
    <Anchor href={typeof src === 'string' ? src : undefined}>Image: {alt || 'untitled'}</Anchor>
  ),
  pre: CodeBlock,
  table: ({ children }) => (
    <Scroller className="prose-block">
      <table>{children}</table>
    </Scroller>
  ),
  input: ({ checked }) => <input type="checkbox" aria-label="Done" checked={checked} disabled />,
  // The writer's headings all rank below the page's own.
  h1: 'h3',
  h2: 'h3',
  h4: 'h3',
  h5: 'h3',
  h6: 'h3',
}

const Parsed = memo(function Parsed({ text }: { text: string }): ReactNode {
  return (
    <ReactMarkdown remarkPlugins={[remarkGfm]} rehypePlugins={[rehypeHighlight]} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  )
})

/** Markdown nested thousands deep overflows the parser's stack. That must not take the page with it. */
class ParsedOrPlain extends Component<{ text: string }, { failed: boolean }> {
  override state = { failed: false }

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true }
  }

  override render(): ReactNode {
    const { text } = this.props
    if (this.state.failed || text.length > MAX_PARSED) return <p className="whitespace-pre-wrap">{text}</p>
    return <Parsed text={text} />
  }
}

/** For text that nobody vouches for: HTML in it stays text, and it loads nothing. */
export function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="prose">
      <ParsedOrPlain text={useDeferredValue(text)} />
    </div>
  )
}
