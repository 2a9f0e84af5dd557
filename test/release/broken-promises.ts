// Compares two readings of interface.ts. Anything may be added; nothing may go, narrow or become required.

function missing(what: string, released: unknown[], today: unknown[]) {
  return released.filter((item) => !today.includes(item)).map((item) => `${what} ${item} is gone`)
}

function changedFields(released, today, changesIn: (before, now) => (string | false)[]) {
  return Object.entries(released).flatMap(([path, before]) => {
    const now = today[path]
    if (!now) return `${path} is gone`
    const changes = [
      now.type !== before.type && 'has another type',
      ...(now.values ? missing('value', before.values ?? [], now.values) : []),
      ...changesIn(before, now),
    ]
    return changes.filter(Boolean).map((change) => `${path}: ${change}`)
  })
}

function narrowedInputs(released, today) {
  const isNewlyRequired = (path: string) =>
    today[path].required && !released[path]?.required && path.replace(/\.[^.]+$/, '') in released
  const narrowed = changedFields(released, today, (before, now) => [
    now.values && !before.values && 'takes only some values',
    ...['minimum', 'minLength', 'minItems'].map((name) => now[name] > (before[name] ?? -Infinity) && `${name} rose`),
    ...['maximum', 'maxLength', 'maxItems'].map((name) => now[name] < (before[name] ?? Infinity) && `${name} fell`),
  ])
  return [
    ...narrowed,
    ...Object.keys(today)
      .filter(isNewlyRequired)
      .map((path) => `${path} is newly required`),
  ]
}

/** A flag that lists its words may gain more. */
function keepsFlag(before: string, now: string) {
  const [[name, ...words], [nameNow, ...wordsNow]] = [before, now].map((flag) => flag.match(/[^\s<>|]+/g))
  const takesTheSame = words.length === 0 ? wordsNow.length === 0 : words.every((word) => wordsNow.includes(word))
  return name === nameNow && takesTheSame
}

function changedCommands(released, today) {
  return Object.entries(released).flatMap(([command, { positionals, flags }]) => {
    const now = today[command]
    if (!now) return `${command} is gone`
    const keepsPlaces =
      positionals.every((one, index) => [one, `[${one.slice(1, -1)}]`].includes(now.positionals[index])) &&
      now.positionals.slice(positionals.length).every((added) => added.startsWith('['))
    const lost = flags.filter((flag) => !now.flags.some((other) => keepsFlag(flag, other)))
    return [...(keepsPlaces ? [] : [`${command} takes other arguments`]), ...missing(command, lost, [])]
  })
}

export function brokenPromises(released, today): string[] {
  const inputs = ['mcpTools', 'desktopPreviewTools', 'arguments'].flatMap((part) =>
    narrowedInputs(released[part], today[part]).map((change) => `${part} ${change}`),
  )
  return [
    ...inputs,
    ...changedFields(released.results, today.results, (before, now) => [
      before.required && !now.required && 'is no longer always there',
    ]),
    ...changedCommands(released.commands, today.commands),
    ...['sdkExports', 'sdkMethods', 'entryPoints'].flatMap((part) => missing(part, released[part], today[part])),
  ]
}
