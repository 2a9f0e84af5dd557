/** A real web app that the field run installs and starts on loopback. */
export type App = {
  name: string
  /** Fetches its programs and seeds a template, unless the cache has them. */
  install(): Promise<void>
  /** Starts a new copy of the template. Several copies can run at once. */
  start(): Promise<RunningApp>
}

/** The sign-in form: its address, a value for each field's selector, and the button. */
export type SignIn = { url: string; fields: Record<string, string>; submit: string }

/** What would end the session or the app, run a command, or make the app call outside. */
export type Avoid = {
  /** Tested against a control's name. */
  names: RegExp
  /** Tested against a link's or a page's whole address. Other origins are always to be avoided. */
  addresses: RegExp
  /** CSS for parts of a page in which nothing is to be touched. */
  selectors: string[]
}

export type RunningApp = {
  /** The origin, with no slash at its end. */
  url: string
  signIn: SignIn | undefined
  /** Whole addresses of pages that differ in kind. */
  startPages: string[]
  avoid: Avoid
  /** This copy's files. */
  folder: string
  /** Runs a shell script on this copy's files, as for a query of its database, and gives what it printed. */
  run(script: string): Promise<string>
  /** Ends all its processes and removes its files. */
  stop(): Promise<void>
}
