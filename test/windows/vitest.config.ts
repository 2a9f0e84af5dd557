import { offlineConfig } from '../support/offline-config.ts'

// Started by `npm run test:windows`, which installs Wine and Node first.
export default offlineConfig('test/windows', 300_000)
