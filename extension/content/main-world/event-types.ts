export const PRESS_EVENTS: string[] = ['click', 'mousedown', 'pointerdown', 'mouseup', 'pointerup', 'dblclick']
export const PRESS_TYPES: Record<string, true | undefined> = {
  click: true,
  mousedown: true,
  pointerdown: true,
  mouseup: true,
  pointerup: true,
  dblclick: true,
}
