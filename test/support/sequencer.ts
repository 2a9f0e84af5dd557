import { createHash } from 'node:crypto'
import { basename } from 'node:path'
import { BaseSequencer, type TestSpecification } from 'vitest/node'

/** A worker, and with it its browser, lasts only as long as the files of one project. The short files go last. */
const PROJECTS = ['e2e', 'isolated', 'unit']
/** It waits out the real time limits, which is best done while other files run. */
const FIRST = 'deadlines.test.ts'

/** Shuffles the files of each project by the run's seed. Any selection of them keeps the order of the whole run. */
export class Sequencer extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ project, moduleId }: TestSpecification) => {
      const name = basename(moduleId)
      const lot = createHash('sha1').update(`${this.ctx.config.sequence.seed} ${name}`).digest('hex')
      return `${PROJECTS.indexOf(project.name)} ${name === FIRST ? '' : lot}`
    }
    return files.toSorted((one, other) => (rank(one) < rank(other) ? -1 : 1))
  }
}
