/** Every stated limit, in one place. */
export const LIMITS = {
  deadlineMs: 15_000,
  longestDeadlineMs: 75_000,
  /** How long one call waits for the user. */
  userMs: 50_000,
  waitingCalls: 100,
  waitForMs: 10_000,
  actionableMs: 1_000,
  /** Input that a busy page leaves waiting for longer may belong to a call that has been cancelled since. */
  lateInputMs: 200,
  settleMs: 2_000,
  navigationMs: 10_000,
  captureMs: 6_000,
  screenshotTokenMs: 60_000,
  awakeMs: 30_000,
  attachedMs: 300_000,
  handoverKeyMs: 60_000,

  repeats: 25,
  holdMs: 5_000,
  batchSteps: 25,
  valueBytes: 1_048_576,
  typedChars: 10_000,
  locatorBytes: 8_192,
  callBytes: 4_194_304,
  uploadBytes: 104_857_600,
  uploadFiles: 100,

  /** What a view may spend, leaving room for the header and diagnostics within 2,500. */
  viewTokens: 2_000,
  observedChars: 4_000,
  readChars: 20_000,
  mostReadChars: 100_000,
  diagnostics: 12,
  logEntries: 500,
  titleChars: 200,
  urlChars: 500,
  nameChars: 100,
  messageChars: 300,
  questionChars: 1_000,
  imageSide: 2_000,
} as const
