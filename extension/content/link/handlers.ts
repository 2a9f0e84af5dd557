import type { PageAnswer, PageMethod, PageParams } from '../../../protocol/page-api.ts'

/** What a method may need of the trip that it came in. */
export type Call = {
  /** Nothing may be changed after this time. */
  notAfter: number
  /** Where to put text for the reply's `excerpts`. Undefined if the worker wants none. */
  excerpts?: string[]
}

type Returned<Name extends PageMethod> =
  PageAnswer<Name> extends null ? unknown : PageAnswer<Name> | Promise<PageAnswer<Name>>

/** The functions behind one group of the page's methods. `Context` is the part of the session that they use. */
export type Handlers<Context, Group> = {
  [Name in keyof Group & PageMethod]: (page: Context, params: PageParams<Name>, call: Call) => Returned<Name>
}
