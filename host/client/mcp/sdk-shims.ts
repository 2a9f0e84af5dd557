// The build gives the MCP SDK this in place of its own choice for Node, which is Ajv. Ajv would be a quarter of all that
// `tabreins mcp` loads, and the SDK needs a validator only for elicitation, which we do not use.

export { default as process } from 'node:process'
export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from '@modelcontextprotocol/server/validators/cf-worker'
