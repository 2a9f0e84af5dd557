/** The limits that the docs state, but for the timeline's, which are beside its schema. */
export const LIMITS = {
  deadlineMs: 15_000,
  longestDeadlineMs: 75_000,
  /** Many MCP clients give up at 60 s. */
  mcpCallMs: 55_000,
  /** How long one call waits for the user. */
  userMs: 50_000,
  waitingCalls: 100,
  waitForMs: 10_000,
  longestWaitForMs: 50_000,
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
  /** A Stop between two calls cancels the next one, if that comes this soon. */
  stopMs: 60_000,
  /** How long an Allow that came after its call waits for the same step. */
  allowedStepMs: 300_000,
  /** A password manager may first ask to be unlocked. */
  secretCommandMs: 30_000,
  secretChars: 8_192,

  repeats: 25,
  holdMs: 5_000,
  heldKeys: 5,
  pathPoints: 100,
  batchSteps: 25,
  valueBytes: 1_048_576,
  typedChars: 10_000,
  locatorBytes: 8_192,
  callBytes: 4_194_304,
  uploadBytes: 104_857_600,
  uploadFiles: 100,
  clipboardChars: 10_000_000,
  downloadBytes: 524_288_000,
  /** A download may go on for this long, provided that its bytes keep coming. */
  longestDownloadMs: 600_000,
  /** How long a server may take to make a file, and `extract` to collect rows in one call. */
  collectMs: 50_000,
  pdfBytes: 104_857_600,
  pdfMs: 10_000,
  pdfMemoryBytes: 536_870_912,
  pdfChars: 5_000_000,
  cellChars: 10_000,
  mocks: 20,
  mockDelayMs: 60_000,
  /** All of a tab's mocks together. They are kept in session storage, which holds 10 MB. */
  mockChars: 1_100_000,
  /** The start of each body that a developer tab keeps, and all of them together. The oldest make way. */
  bodyChars: 64_000,
  keptBodyChars: 2_000_000,
  styleProperties: 20,
  findings: 15,
  findingsOfRule: 3,
  /** How long a page's own tool gets to answer. */
  pageToolMs: 10_000,
  flowSteps: 500,
  flowInputs: 50,
  flowBytes: 1_048_576,
  /** How long a step waits for its element, and then for what it expects. */
  flowWaitMs: 10_000,
  csvBytes: 52_428_800,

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

  /** For this long after a host has gone, a call waits for the next one instead of failing. */
  hostRestartMs: 3_000,
  /** How long after a restart an unnamed conversation waits for its client. */
  reclaimMs: 10_000,
  /** A named isolated conversation ends this long after its last call. */
  isolatedIdleMs: 1_800_000,
  proxySockets: 512,
  proxyIdleMs: 300_000,
  /** When the log reaches this size it replaces the one older file. */
  hostLogBytes: 262_144,

  /** One conversation's share of the journal, and all of it. The oldest records make way. */
  conversationJournalBytes: 8_388_608,
  journalBytes: 104_857_600,
  /** How many of a conversation's records are kept while they cannot go to disk. */
  unsavedRecords: 1_000,
  /** How many ended conversations the panel lists beside the live ones. History has the rest. */
  shownEnded: 20,

  /** How many more chats History lists at a time. */
  listedChats: 50,
  chatMessageChars: 100_000,
  chatHistoryChars: 24_000,
  selectionChars: 10_000,
  /** A file attached to a chat is deleted when the chat ends, or after this long. */
  attachmentMs: 604_800_000,
  /** The end of a turn that took this long is worth a notification. */
  longTurnMs: 10_000,
  /** Requests to the model in one turn. */
  modelRequests: 50,
  /** A local model may take minutes to load and to read its prompt. Node's own fetch gives up after five. */
  modelSilenceMs: 240_000,
  /** A request that failed before any output is repeated this often, unless the server asks for a longer wait. */
  modelRetries: 3,
  modelRetryWaitMs: 60_000,
  /** A turn stops after this many replies in a row that got nowhere. */
  brokenReplies: 3,
  /** Some providers take no more than five images. Once there are more, the latest two stay. */
  modelImages: 5,
  keptImages: 2,
  /** The views of a tab's latest pages stay, so that the model can compare them. */
  modelPages: 3,
  agentStartMs: 60_000,
  agentCancelMs: 3_000,
  /** Longer than any one browser call can take. */
  agentSilenceMs: 90_000,
  /** How many rows of a timeline are in the DOM. */
  drawnSteps: 120,
} as const
