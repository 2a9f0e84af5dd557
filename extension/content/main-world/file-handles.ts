/** False if the page may not save a file of this name. */
type MaySave = (name: string) => boolean

/** Long enough for the browser to have taken the bytes. */
const DOWNLOAD_BEGINS_MS = 60_000

function download(file: File): void {
  const link = document.createElement('a')
  link.href = URL.createObjectURL(file)
  link.download = file.name
  link.click()
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_BEGINS_MS)
}

function resized(content: Blob, size: number): Blob {
  return new Blob([content.slice(0, size), new Uint8Array(Math.max(size - content.size, 0))])
}

function isCommand(chunk: FileSystemWriteChunkType): chunk is WriteParams {
  return typeof chunk === 'object' && !(chunk instanceof Blob) && 'type' in chunk
}

/** Takes what a `FileSystemWritableFileStream` takes, and hands the content over when it is closed. */
function writableFor(initial: Blob, onClose: (content: Blob) => void): WritableStream {
  let content = initial
  let at = 0
  const stream = new WritableStream<FileSystemWriteChunkType>({
    write: (chunk) => {
      const { type, data, position, size }: WriteParams = isCommand(chunk) ? chunk : { type: 'write', data: chunk }
      at = position ?? at
      if (type === 'truncate') {
        content = resized(content, size ?? 0)
        at = Math.min(at, content.size)
      } else if (type === 'write') {
        const piece = new Blob([data ?? ''])
        content = new Blob([resized(content, at), piece, content.slice(at + piece.size)])
        at += piece.size
      }
    },
    close: () => onClose(content),
  })
  const write = (chunk: FileSystemWriteChunkType): Promise<void> => {
    const writer = stream.getWriter()
    const written = writer.write(chunk)
    writer.releaseLock()
    return written
  }
  return Object.assign(stream, {
    write,
    seek: (position: number) => write({ type: 'seek', position }),
    truncate: (size: number) => write({ type: 'truncate', size }),
  })
}

/** Stands in for the handle of a file on disk. What the page writes to it becomes a download. */
export function handleFor(initial: File, maySave: MaySave): FileSystemFileHandle {
  const { name, type } = initial
  let file = initial
  const onClose = (content: Blob): void => {
    file = new File([content], name, { type })
    download(file)
  }
  const methods = {
    __proto__: FileSystemFileHandle.prototype,
    getFile: async () => file,
    isSameEntry: async (other: unknown) => other === handle,
    queryPermission: async () => 'granted',
    requestPermission: async () => 'granted',
    createWritable: async (options?: FileSystemCreateWritableOptions) => {
      if (!maySave(name)) throw new DOMException('Saving the file was blocked.', 'NotAllowedError')
      return writableFor(options?.keepExistingData ? file : new Blob(), onClose)
    },
  }
  // Pages keep handles in IndexedDB, which takes no object with a function of its own.
  const handle: FileSystemFileHandle = Object.create(methods, {
    kind: { value: 'file', enumerable: true },
    name: { value: name, enumerable: true },
  })
  return handle
}
