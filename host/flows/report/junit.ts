import { escapeMarkup, seconds, type Trial } from './trial.ts'

function testCase({ file, name, ms, failure }: Trial): string {
  const head = `    <testcase name="${escapeMarkup(name)}" classname="${escapeMarkup(file)}" file="${escapeMarkup(file)}" time="${seconds(ms)}"`
  if (!failure) return `${head}/>`
  const { code, message, diagnostics, view = '' } = failure
  const body = escapeMarkup([message, ...diagnostics, view].join('\n'))
  return `${head}>\n      <failure type="${code}" message="${escapeMarkup(message)}">${body}</failure>\n    </testcase>`
}

export function junitOf(trials: Trial[], ms: number): string {
  const counts = `tests="${trials.length}" failures="${trials.filter(({ failure }) => failure).length}" errors="0" time="${seconds(ms)}"`
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="tabreins" ${counts}>`,
    `  <testsuite name="flows" ${counts}>`,
    ...trials.map(testCase),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n')
}
