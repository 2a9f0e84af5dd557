import fc from 'fast-check'

/** Checks a property on the same inputs in every run. */
export function check(property, numRuns = 300) {
  return fc.assert(property, { seed: 20_240_611, numRuns })
}
