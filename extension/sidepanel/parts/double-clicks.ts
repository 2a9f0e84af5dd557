/** The first click of a double click may put another control under the pointer. The second must not press that one. */
export function ignoreStrayDoubleClicks(): void {
  let pressed: Element | null | undefined
  const onClick = (event: MouseEvent): void => {
    const control = event.target instanceof Element ? event.target.closest('button, label, input') : null
    if (event.detail <= 1) pressed = control
    else if (control !== pressed) {
      event.preventDefault()
      event.stopPropagation()
    }
  }
  addEventListener('click', onClick, { capture: true })
}
