import type { Protocol } from 'devtools-protocol'
import { z } from 'zod'
import { Connection } from '../../stage/connection.ts'
import type { Address, Held, List, Look, Sighted, Undrawn, Wake } from '../sightings.ts'
import { heldSchema, listSchema, lookSchema, sightedSchema, undrawnSchema, wakeSchema } from '../sightings.ts'
import { accessibleControls } from './accessible-controls.ts'
import type { Scripts } from './scripts.ts'
import { Traffic } from './traffic.ts'

export type OnScreen = Sighted & { role: string; name: string }
/** Something that the browser did for the page, and when. */
export type Happening = { kind: 'dialog' | 'chooser'; at: number }

const WORLD = 'field-observer'
const OBJECTS = 'census'
/** A page that navigates takes its world along, so a call may have to be made again in the next one. */
const TRIES = 3

/** Watches one tab over a debugger connection of its own. It shares no code with the extension, and sends no input. */
export class Observer {
  readonly traffic: Traffic
  readonly happenings: Happening[] = []
  readonly #connection: Connection
  readonly #frameId: string

  private constructor(connection: Connection, frameId: string) {
    this.#connection = connection
    this.#frameId = frameId
    this.traffic = new Traffic(connection)
    connection.on('Page.javascriptDialogOpening', () => this.happenings.push({ kind: 'dialog', at: Date.now() }))
    connection.on('Page.fileChooserOpened', () => this.happenings.push({ kind: 'chooser', at: Date.now() }))
  }

  /** Attaches to the tab that shows `url`. It sees the documents that the tab loads from then on. */
  static async attach(cdpUrl: string, url: string, scripts: Scripts): Promise<Observer> {
    const { connection, targetId } = await Connection.toTab(cdpUrl, url)
    const observer = new Observer(connection, targetId)
    await connection.send('Page.enable', { enableFileChooserOpenedEvent: true })
    await connection.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0, maxPostDataSize: 1 })
    await connection.send('Page.addScriptToEvaluateOnNewDocument', { source: scripts.timers })
    await connection.send('Page.addScriptToEvaluateOnNewDocument', {
      source: scripts.eyes,
      worldName: WORLD,
      runImmediately: true,
    })
    return observer
  }

  look(isThorough: boolean): Promise<Look> {
    return this.#ask(lookSchema, 'look', isThorough)
  }

  /** Picks the element that `held` and `undrawn` speak of. Undefined if the observer cannot reach it. */
  hold(address: Address, avoided: string[]): Promise<Held | undefined> {
    return this.#ask(heldSchema.optional(), 'hold', address, avoided)
  }

  /** Undefined once its document has gone. */
  held(): Promise<Held | undefined> {
    return this.#ask(heldSchema.optional(), 'held')
  }

  holdList(share: number): Promise<List | undefined> {
    return this.#ask(listSchema.optional(), 'holdList', share)
  }

  undrawn(): Promise<Undrawn[]> {
    return this.#ask(z.array(undrawnSchema), 'undrawn')
  }

  /** The timers that have run since this was last asked. */
  async takeTimers(): Promise<Wake[]> {
    const expression = "globalThis[Symbol.for('field.timers')]?.splice(0) ?? []"
    const { result } = await this.#connection.send('Runtime.evaluate', { expression, returnByValue: true })
    return z.array(wakeSchema).parse(result.value)
  }

  /** The controls that both the accessibility tree and a hit test show on screen. */
  async beginCensus(): Promise<OnScreen[]> {
    const executionContextId = await this.#world()
    const resolved = await Promise.allSettled(
      (await accessibleControls(this.#connection)).map(async (control) => {
        const node = { backendNodeId: control.backendNodeId, executionContextId, objectGroup: OBJECTS }
        return { ...control, objectId: (await this.#connection.send('DOM.resolveNode', node)).object.objectId }
      }),
    )
    // A node that has gone since, or is in a frame of another origin, cannot be resolved.
    const controls = resolved.flatMap((one) => (one.status === 'fulfilled' && one.value.objectId ? one.value : []))
    const nodes = controls.map(({ objectId }) => ({ objectId }))
    const sighted = z.array(sightedSchema).parse(await this.#call(executionContextId, 'beginCensus', nodes))
    await this.#connection.send('Runtime.releaseObjectGroup', { objectGroup: OBJECTS })
    return sighted.map((one) => ({
      ...one,
      role: controls[one.index]?.role ?? '',
      name: controls[one.index]?.name ?? '',
    }))
  }

  /** Takes a view's controls off the census, and gives those that are still on it. */
  strike(listed: Address[]): Promise<Sighted[]> {
    return this.#ask(z.array(sightedSchema), 'strike', listed)
  }

  async screenshot(): Promise<Buffer> {
    const { data } = await this.#connection.send('Page.captureScreenshot', { optimizeForSpeed: true })
    return Buffer.from(data, 'base64')
  }

  close(): void {
    this.#connection.close()
  }

  async #world(): Promise<number> {
    const world = { frameId: this.#frameId, worldName: WORLD }
    return (await this.#connection.send('Page.createIsolatedWorld', world)).executionContextId
  }

  async #call(executionContextId: number, method: string, args: Protocol.Runtime.CallArgument[]): Promise<unknown> {
    const { result, exceptionDetails } = await this.#connection.send('Runtime.callFunctionOn', {
      functionDeclaration: `(...args) => eyes.${method}(...args)`,
      executionContextId,
      arguments: args,
      returnByValue: true,
    })
    if (exceptionDetails) throw new Error(`${method} failed: ${exceptionDetails.exception?.description}`)
    return result.value
  }

  async #ask<Answer>(schema: z.ZodType<Answer>, method: string, ...values: unknown[]): Promise<Answer> {
    const args = values.map((value) => ({ value }))
    for (let tries = 1; ; tries++) {
      try {
        return schema.parse(await this.#call(await this.#world(), method, args))
      } catch (error) {
        if (tries === TRIES) throw error
      }
    }
  }
}
