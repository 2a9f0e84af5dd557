import type { VNode } from 'preact'

const RING = 'M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5z'

/** Strokes on a 16 by 16 grid. */
const PATHS = {
  plus: 'M8 3v10M3 8h10',
  close: 'M4 4l8 8M12 4l-8 8',
  back: 'M13 8H3M7 4L3 8l4 4',
  forward: 'M3 8h10M9 4l4 4-4 4',
  down: 'M8 3v10M4 9l4 4 4-4',
  up: 'M8 13V3M4 7l4-4 4 4',
  unfold: 'M6 4l4 4-4 4',
  ring: RING,
  save: 'M8 2.5V10M5 7.25l3 3 3-3M3 11v1q0 1.5 1.5 1.5h7Q13 13.5 13 12v-1',
  bin: 'M2.75 4.5h10.5M6 4.25V2.5h4v1.75M4 4.75l.5 7.5q.1 1.25 1.25 1.25h4.5q1.15 0 1.25-1.25l.5-7.5',
  folder: 'M3.5 3h2.75l1.5 1.75h4.75q1.5 0 1.5 1.5v5.25q0 1.5-1.5 1.5h-9Q2 13 2 11.5v-7Q2 3 3.5 3z',
  reload: 'M13 9a5.1 5.1 0 1 1-1.3-4.5L13.2 6M13.25 2.5V6h-3.5',
  stop: 'M5 3.75h6q1.25 0 1.25 1.25v6q0 1.25-1.25 1.25H5q-1.25 0-1.25-1.25V5q0-1.25 1.25-1.25z',
  pause: 'M5.5 3.5v9M10.5 3.5v9',
  play: 'M5 3.25v9.5L12.5 8z',
  end: 'M8 2v5.5M4.75 4.25a5.25 5.25 0 1 0 6.5 0',
  rename: 'M2.75 13.25l.6-3L10.75 2.75l2.5 2.5-7.5 7.4zM9.25 4.5l2.25 2.25',
  settings:
    'M2 4.75h6M12 4.75h2M2 11.25h2M8 11.25h6M8 4.75a2 2 0 1 0 4 0 2 2 0 0 0-4 0M4 11.25a2 2 0 1 0 4 0 2 2 0 0 0-4 0',
  conversation: 'M4 2.5h8q2 0 2 2v5q0 2-2 2H7.5L4.5 14v-2.5H4q-2 0-2-2v-5q0-2 2-2zM8 5v4M6 7h4',
  share: 'M8 10V2.5M5 5.25l3-3 3 3M3 9v3q0 1.5 1.5 1.5h7Q13 13.5 13 12V9',
  takeBack: 'M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7',
  globe: `${RING}M2 8h12M8 1.75c-3.5 3.5-3.5 9 0 12.5 3.5-3.5 3.5-9 0-12.5`,
  file: 'M9 2H5Q3.5 2 3.5 3.5v9Q3.5 14 5 14h6q1.5 0 1.5-1.5v-7zM9 2v3.5h3.5',
  eye: 'M1.5 8Q4 3.5 8 3.5T14.5 8Q12 12.5 8 12.5T1.5 8zM6.25 8a1.75 1.75 0 1 0 3.5 0 1.75 1.75 0 0 0-3.5 0',
  pointer: 'M3.25 2.75l9.5 4.25-4.1 1.5L7 12.75z',
  keys: 'M3.5 4h9Q14 4 14 5.5v5q0 1.5-1.5 1.5h-9Q2 12 2 10.5v-5Q2 4 3.5 4zM5 6.75h.01M8 6.75h.01M11 6.75h.01M5.5 9.5h5',
  camera:
    'M3.5 4.5H5L6 3h4l1 1.5h1.5Q14 4.5 14 6v5.5q0 1.5-1.5 1.5h-9Q2 13 2 11.5V6q0-1.5 1.5-1.5zM6 8.5a2 2 0 1 0 4 0 2 2 0 0 0-4 0',
  clock: `${RING}M8 4.75V8l2.25 1.5`,
  list: 'M6 4h7.5M6 8h7.5M6 12h7.5M2.75 4h.01M2.75 8h.01M2.75 12h.01',
  alert: `${RING}M8 5v3.5M8 11h.01`,
  shield: 'M8 1.75l5 2V8q0 4.25-5 6.25Q3 12.25 3 8V3.75z',
  person: 'M5.5 5a2.5 2.5 0 1 0 5 0 2.5 2.5 0 0 0-5 0M3 13.5q.5-3.5 5-3.5t5 3.5',
  check: 'M3.25 8.5l3 3 6.5-7',
  copy: 'M7 5.5h5q1.5 0 1.5 1.5v5q0 1.5-1.5 1.5H7q-1.5 0-1.5-1.5V7q0-1.5 1.5-1.5zM2.5 10V4q0-1.5 1.5-1.5h6',
  clip: 'M12.75 7.5L8 12.25a3 3 0 0 1-4.25-4.25l5-5a2 2 0 0 1 2.85 2.85L6.75 10.7a1 1 0 0 1-1.4-1.4L9.75 4.9',
  quote: 'M3 4h10M3 8h10M3 12h6',
  spinner: 'M8 2.5A5.5 5.5 0 1 1 2.5 8',
}
export type IconName = keyof typeof PATHS

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" data-icon={name} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  )
}
