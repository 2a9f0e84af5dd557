import { offlineConfig } from '../support/offline-config.ts'

// Started by `npm run test:agents`, which installs the agents first.
export default offlineConfig('test/agents')
