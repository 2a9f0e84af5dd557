import { expect, test } from 'vitest'
import { EXTENSION_METHODS } from '../../protocol/browser-link.ts'
import { preparedFor } from '../../protocol/tools/index.ts'
import { spreadPrepared } from '../../protocol/versions.ts'

const run = { runId: 1, conversation: { id: 'c', label: 'Shop' }, args: {}, deadline: 1 }
const received = (sent) => EXTENSION_METHODS.run.params.parse(JSON.parse(JSON.stringify(sent)))

const CASES = [
  ['open_file', { fileUrl: 'http://127.0.0.1:4000/index.html' }],
  ['screenshot', { imageType: 'image/jpeg' }],
  ['upload', { files: [{ name: 'a.png', type: 'image/png', size: 3, lastModified: 1 }] }],
]

test.each(CASES)("%s gets what today's host prepared, and what the first release's did", (tool, prepared) => {
  for (const sent of [spreadPrepared({ ...run, tool, prepared }), { ...run, tool, ...prepared }])
    expect(preparedFor(tool, received(sent).prepared)).toEqual(prepared)
})

test.each(CASES)("the first release's extension finds what was prepared for %s in the run itself", (tool, prepared) => {
  expect(spreadPrepared({ ...run, tool, prepared })).toMatchObject(prepared)
})

test('a screenshot that is not saved is a PNG', () => {
  const { prepared } = received(spreadPrepared({ ...run, tool: 'screenshot', prepared: undefined }))
  expect(preparedFor('screenshot', prepared)).toEqual({ imageType: 'image/png' })
})
