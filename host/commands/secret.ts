import { createInterface } from 'node:readline/promises'
import { Writable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { ToolError } from '../../protocol/errors.ts'
import { SHORTEST_SECRET } from '../../protocol/redact.ts'
import type { SecretListing } from '../../protocol/stored-secrets.ts'
import { checkBinding, SecretStore } from '../secrets/store.ts'
import { findHome } from '../shared/home.ts'

export type SecretFlags = { site: string[]; totp?: boolean; command?: string }

async function askHidden(prompt: string): Promise<string> {
  const nowhere = new Writable({ write: (_piece, _encoding, done) => done() })
  const terminal = createInterface({ input: process.stdin, output: nowhere, terminal: true, historySize: 0 })
  const closed = new AbortController()
  terminal.on('close', () => closed.abort())
  process.stderr.write(prompt)
  try {
    return await terminal.question('', closed)
  } catch {
    throw new ToolError('CANCELLED', 'Nothing was stored.')
  } finally {
    terminal.close()
    process.stderr.write('\n')
  }
}

/** Spaces may be a part of a password. The line break that `echo` adds is not. */
async function readValue(totp: boolean): Promise<string> {
  if (process.stdin.isTTY) return askHidden(`${totp ? 'Setup key' : 'Password'} (not shown): `)
  return (await text(process.stdin)).replace(/[\r\n]+$/, '')
}

function lineFor({ name, sites, totp, hasCommand }: SecretListing): string {
  return `${name}  ${totp ? 'one-time codes' : 'password'}${hasCommand ? ' from a command' : ''}, for ${sites.join(', ')}`
}

export async function setSecret(name: string, { site, totp = false, command }: SecretFlags): Promise<void> {
  // Before the prompt, so that nobody types a password in vain.
  const binding = checkBinding(name, site)
  const source = command === undefined ? { value: await readValue(totp) } : { command }
  await new SecretStore(findHome()).set({ ...binding, totp, ...source })
  console.log(`Stored: ${lineFor({ ...binding, totp, hasCommand: command !== undefined })}`)
  if (source.value !== undefined && source.value.length < SHORTEST_SECRET)
    console.log('It is too short to be masked if a page repeats it outside its field.')
}

export async function listSecrets(): Promise<void> {
  const lines = (await new SecretStore(findHome()).list()).map(lineFor)
  console.log(lines.join('\n') || 'No secrets are stored. Add one with: tabreins secret set NAME --site SITE')
}

export async function removeSecret(name: string): Promise<void> {
  await new SecretStore(findHome()).remove(name)
  console.log('Removed.')
}
