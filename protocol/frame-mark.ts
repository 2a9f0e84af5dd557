/** Stands for an iframe in an outline. Page text cannot forge it: control characters are removed from that. */
export function frameMark(key: number): string {
  return `\u0001${key}\u0001`
}
