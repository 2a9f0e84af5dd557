/** Each is written into the file only if a step uses it. */
const HELPERS: Record<string, string> = {
  like: String.raw`/** The whole of a text, with anything between these pieces. */
function like(...pieces) {
  const escaped = pieces.map((piece) => piece.trim().replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'))
  return new RegExp('^\\s*' + escaped.join('.*') + '\\s*$', 's')
}`,
  pathOf: `function pathOf(address, page) {
  const { hostname, pathname, hash } = new URL(address)
  const host = page && hostname !== new URL(page).hostname ? hostname : ''
  return decodeURIComponent(host + pathname + (hash.includes('/') ? hash.split('?')[0] : ''))
}`,
  frameAt: `async function frameAt(page, path) {
  const find = () => page.frames().find((frame) => frame.parentFrame() && path.test(frame.url().startsWith('http') ? pathOf(frame.url(), page.url()) : 'about:blank'))
  await expect.poll(find).toBeTruthy()
  return find()
}`,
  section: `/** A dialog, form or region with this label, or this heading. */
function section(root, title) {
  const heading = root.locator('legend, h1, h2, h3, h4').filter({ hasText: title })
  return root.getByLabel(title).or(smallestWith(root, root, heading, root.locator('a, button, input, select, textarea, [role]')))
}`,
  smallestWith: `/** The smallest blocks that hold all of these. */
function smallestWith(root, scope, ...parts) {
  const holding = (blocks) => parts.reduce((found, part) => found.filter({ has: part }), blocks)
  return holding(scope.locator('*')).filter({ hasNot: holding(root.locator('*')) })
}`,
  choose: `/** In a select, or in a picker that a script draws. */
async function choose(picker, choices) {
  if (await picker.evaluate((element) => element.localName === 'select')) return picker.selectOption(choices)
  for (const name of choices) {
    await picker.click()
    await picker.page().getByRole('option', { name, exact: true }).click()
  }
}`,
  isShown: `/** In the page or any of its frames. */
async function isShown(page, text) {
  const counts = page.frames().map((frame) => frame.getByText(text).filter({ visible: true }).count().catch(() => 0))
  return (await Promise.all(counts)).some(Boolean)
}`,
  secret: `function secret(variable) {
  expect(process.env[variable], 'the environment variable ' + variable).toBeDefined()
  return process.env[variable]
}`,
}

/** Those that the code calls, and those that they call in turn. */
export function helpersFor(code: string): string[] {
  const used = new Set([code])
  for (const caller of used)
    for (const [name, helper] of Object.entries(HELPERS))
      if (new RegExp(`(?<![\\w.])${name}\\(`).test(caller)) used.add(helper)
  return [...used].slice(1)
}
