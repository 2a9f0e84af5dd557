import { offlineConfig } from '../support/offline-config.ts'

// Started by `npm run test:upgrade`, which builds the release first.
export default offlineConfig('test/upgrade')
