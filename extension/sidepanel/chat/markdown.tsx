import DOMPurify from 'dompurify'
import { Marked } from 'marked'
import { render, type VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { CopyButton } from '../parts/copy-button.tsx'

// A page can influence an answer. Anything in it that loads by itself could carry that page's data out.

const ALLOWED = {
  ALLOWED_TAGS:
    'p br hr h1 h2 h3 h4 h5 h6 strong em del code pre blockquote ul ol li a table thead tbody tr th td'.split(' '),
  ALLOWED_ATTR: ['href', 'start', 'align'],
  ALLOW_DATA_ATTR: false,
  ALLOW_ARIA_ATTR: false,
}

function asText(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`)
}

const marked = new Marked({
  breaks: true,
  // One tilde is how people write a range, as in 3~5 days. Only two strike text out.
  tokenizer: { del: (source) => (source.startsWith('~~') ? false : undefined) },
  renderer: {
    html: ({ text, block }) => (block ? `<p>${asText(text)}</p>` : asText(text).replace(/^&#60;br ?\/?&#62;$/, '<br>')),
    image: ({ text }) => `<em>[${asText(text ? `Image: ${text}` : 'Image')}]</em>`,
    checkbox: ({ checked }) => (checked ? '☑ ' : '☐ '),
  },
})

function toHtml(markdown: string): string {
  try {
    return marked.parse(markdown, { async: false })
  } catch {
    // Nested too deeply for the parser.
    return `<p>${asText(markdown)}</p>`
  }
}

function sanitised(markdown: string): DocumentFragment {
  const fragment =
    DOMPurify.sanitize(toHtml(markdown), { ...ALLOWED, RETURN_DOM_FRAGMENT: true }) ?? new DocumentFragment()
  for (const link of fragment.querySelectorAll('a')) {
    const href = link.getAttribute('href') ?? ''
    if (/^https?:\/\//i.test(href)) Object.assign(link, { target: '_blank', rel: 'noopener noreferrer', title: href })
    else link.replaceWith(...link.childNodes)
  }
  return fragment
}

function withCopyButtons(block: Node): void {
  if (!(block instanceof Element)) return
  for (const code of block.querySelectorAll('pre > code')) {
    const place = Object.assign(document.createElement('span'), { className: 'copy-code' })
    code.before(place)
    render(<CopyButton text={code.textContent.replace(/\n$/, '')} label="Copy code" />, place)
  }
}

export function Markdown({ text }: { text: string }): VNode {
  const box = useRef<HTMLDivElement>(null)
  /** As they were before they got their buttons. */
  const lastBlocks = useRef<Node[]>([])
  useLayoutEffect(() => {
    const blocks = [...sanitised(text).childNodes]
    // Blocks that are finished stay, and with them the reader's selection.
    let same = 0
    while (lastBlocks.current[same]?.isEqualNode(blocks[same] ?? null)) same++
    lastBlocks.current = blocks
    for (const block of [...(box.current?.childNodes ?? [])].slice(same)) block.remove()
    const added = blocks.slice(same).map((block) => block.cloneNode(true))
    for (const block of added) withCopyButtons(block)
    box.current?.append(...added)
  }, [text])
  return <div ref={box} class="markdown" dir="auto" />
}
