// Loaded into a Node process with --import. At SIGUSR2, the timers that were set for half an hour run at once.
const { setTimeout: setRealTimeout } = globalThis
const waiting = []

globalThis.setTimeout = (work, ms, ...args) => {
  if (ms === 30 * 60_000) waiting.push(work)
  return setRealTimeout(work, ms, ...args)
}

process.on('SIGUSR2', () => {
  for (const work of waiting.splice(0)) work()
})
