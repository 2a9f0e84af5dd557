type Stop = { number: number; total: number; dispatched: boolean; isManual: boolean }

/** What an agent is told to do when a replay has stopped at this step. */
export function adviceAt({ number, total, dispatched, isManual }: Stop): string {
  const onward = number < total ? `Then go on with "from" set to ${number + 1}.` : 'It is the last step.'
  if (dispatched) return `Its input was sent, so check the page and correct what is wrong. ${onward}`
  return isManual
    ? `Do it yourself. ${onward}`
    : `Try it again with "from" set to ${number}, or do it yourself. ${onward}`
}

/** For a person who runs rows or tests, and has no step to go on from. */
export function withoutAdvice(message: string): string {
  return message.replace(/ (Its input was sent|Try it again with "from"|Do it yourself).*$/, '')
}
