import { z } from 'zod'

const side = z.int().min(100).max(4000)

/** What `resize` has set in a tab. The extension stores this. */
export const emulationSchema = z.object({
  width: side.optional(),
  height: side.optional(),
  colorScheme: z.enum(['light', 'dark']).optional(),
  device: z.enum(['phone', 'tablet']).optional(),
  media: z.enum(['print', 'screen']).optional(),
  locale: z.string().max(100).optional(),
  timeZone: z.string().max(100).optional(),
  network: z.enum(['offline', 'slow', 'online']).optional(),
})
export type Emulation = z.infer<typeof emulationSchema>

export const DEVICES = {
  phone: { width: 390, height: 844, pixelRatio: 3 },
  tablet: { width: 820, height: 1180, pixelRatio: 2 },
} as const

function canonical(spell: () => string | undefined): string | undefined {
  try {
    return spell()
  } catch {
    return undefined
  }
}

/** `de_DE.UTF-8` can only mean `de-DE`. Undefined if it is no locale. */
export function canonicalLocale(typed: string): string | undefined {
  return canonical(
    () => Intl.DateTimeFormat.supportedLocalesOf(typed.trim().replace(/\..*/, '').replaceAll('_', '-'))[0],
  )
}

export function canonicalTimeZone(typed: string): string | undefined {
  const timeZone = typed.trim().replaceAll(' ', '_')
  const known = canonical(() => new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone)
  // Chrome takes no bare offset.
  return known && /^[a-z]/i.test(known) ? known : undefined
}

/** `earlier` with these changes. Undefined if nothing is left, as after a call that asks for nothing. */
export function changeEmulation(earlier: Emulation | undefined, changes: Emulation): Emulation | undefined {
  const given = Object.entries(emulationSchema.parse(changes)).filter(([, value]) => value !== undefined)
  const kept = changes.device ? { ...earlier, width: undefined, height: undefined } : earlier
  const next: Emulation = { ...kept, ...Object.fromEntries(given) }
  next.locale &&= canonicalLocale(next.locale)
  next.timeZone &&= canonicalTimeZone(next.timeZone)
  if (next.media === 'screen') next.media = undefined
  if (next.network === 'online') next.network = undefined
  return given.length > 0 && Object.values(next).some(Boolean) ? next : undefined
}

/** A few words for each override. */
export function describeEmulation(emulation: Emulation = {}): string[] {
  const { device, colorScheme, media, locale, timeZone, network } = emulation
  const { width = device && DEVICES[device].width, height = device && DEVICES[device].height } = emulation
  const size = width && height ? `${width}x${height}` : width ? `${width} wide` : height && `${height} high`
  const words = [
    device ? `${device} ${size}` : size,
    colorScheme,
    media,
    locale,
    timeZone,
    network === 'slow' ? 'slow network' : network,
  ]
  return words.flatMap((word) => word || [])
}
