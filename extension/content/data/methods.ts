import type { DATA_METHODS } from '../../../protocol/page-methods/data.ts'
import type { Handlers } from '../link/handlers.ts'
import { findList } from './held-list.ts'
import type { DataContext } from './list.ts'
import { findNext, judgeEnd } from './pager.ts'
import { compareList, rewindList, takeRows } from './take-rows.ts'

export const DATA_HANDLERS: Handlers<DataContext, typeof DATA_METHODS> = {
  findList: (page, params) => page.secrets.readMasked(() => findList(page, params)),
  rewindList,
  takeRows,
  compareList,
  findNext,
  judgeEnd,
  leaveList: (page) => {
    for (const [element, origin] of page.heldList?.origins ?? []) element.scrollTo({ ...origin, behavior: 'instant' })
    page.heldList = undefined
  },
}
