import { randomBytes } from 'node:crypto'

/** A password that no other test uses. Its letters occur in no ID or address, so no piece of it turns up by chance. */
export function freshSecret() {
  return [...randomBytes(20)].map((byte) => 'GHJKLMNPQRSTVWXZ'[byte % 16]).join('')
}

/** Each run of `length` characters of the secret that stands in the text. */
export function piecesIn(text: string, secret: string, length = 5) {
  const pieces = Array.from({ length: secret.length - length + 1 }, (_, at) => secret.slice(at, at + length))
  return pieces.filter((piece) => text.includes(piece))
}
