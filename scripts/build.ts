import { join, resolve } from 'node:path'
import { bundle } from './lib/bundle.ts'
import { ROOT } from './lib/root.ts'
import { writeSdkTypes } from './lib/sdk-types.ts'
import { writeStoreZip } from './lib/store-zip.ts'

const folder = resolve(process.argv[2] ?? join(ROOT, 'dist'))

await bundle(folder)
await writeSdkTypes(join(folder, 'types'))
await writeStoreZip(join(folder, 'extension'), join(folder, 'tabreins-web-store.zip'))
console.log(`Built the extension, its zip for the Web Store, the host and the SDK's types in ${folder}`)
