// The thread in which a PDF is parsed. The host ends it when it takes too long or too much memory.

import { parentPort, workerData } from 'node:worker_threads'
import { extractPdf } from '../workspace/pdf/extraction.ts'

await extractPdf(workerData, (news) => parentPort?.postMessage(news))
process.exit()
