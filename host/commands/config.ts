import type { Command } from 'commander'
import { findHome } from '../shared/home.ts'

async function printSetting(key?: string): Promise<void> {
  const { getSetting } = await import('../settings/edit-settings.ts')
  const value = getSetting(findHome().config, key)
  console.log(typeof value === 'string' ? value : JSON.stringify(value, null, 2))
}

export function addConfigCommands(program: Command): void {
  const config = program.command('config').description('Read and write settings.')
  config
    .command('get', { isDefault: true })
    .description('Print one setting, or all of them. Keys and environment values are masked.')
    .argument('[key]', 'a dotted key, such as sites.mode')
    .action(printSetting)
  config
    .command('set')
    .description('Change one setting. It applies within a second.')
    .argument('<key>', 'a dotted key, such as sites.allow')
    .argument('<value...>', 'a word, the entries of a list, JSON, or for an agent its fields as name=value')
    .action(async (key: string, words: string[]) => {
      const { setSetting } = await import('../settings/edit-settings.ts')
      await setSetting(findHome().config, key, words)
      await printSetting(key)
    })
  config
    .command('unset')
    .description('Remove a key from the settings, so that its default holds again.')
    .argument('<key>', 'a dotted key, such as sites.look or agents.mine')
    .action(async (key: string) => {
      const { unsetSetting } = await import('../settings/edit-settings.ts')
      console.log((await unsetSetting(findHome().config, key)) ? 'Removed.' : 'It was not set.')
    })
  config
    .command('path')
    .description('Print where the settings file is.')
    .action(() => console.log(findHome().config))
}
