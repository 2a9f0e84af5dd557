import type { VNode } from 'preact'
import type { ConversationView, SettingsView } from '../../../protocol/panel-link.ts'
import { CopyLine } from '../parts/copy-line.tsx'
import { Notice } from '../parts/notice.tsx'
import { Page } from '../parts/page.tsx'
import { useSettings, type WriteSetting } from '../store/settings.ts'
import { BrowserName } from './browser-name.tsx'
import { ChoiceField, SiteListField, SwitchField } from './fields.tsx'
import { Grants } from './grants.tsx'

const MODES = { ask: 'Ask first', allowlist: 'Only allowed', any: 'Any site' }
const MODE_HINTS = {
  ask: 'You are asked before an agent uses a site that is not listed here.',
  allowlist: 'Agents can use the allowed sites and no others.',
  any: 'Agents can use every site that is not denied, signed in as you.',
}
const SET_OFF = [
  { setting: 'popups', hint: 'Windows that an agent sets off join its group.' },
  { setting: 'downloads', hint: 'Files that an agent sets off are saved.' },
] as const
const ALLOW_OR_BLOCK = { on: 'allow', off: 'block' }

function Form({ view, write }: { view: SettingsView; write: WriteSetting }): VNode {
  const { sites, isolated } = view.settings
  return (
    <fieldset disabled={view.problem !== undefined}>
      <section class="card">
        <h3>Sites</h3>
        <ChoiceField
          setting="sites.mode"
          label="Site access"
          options={MODES}
          hint={MODE_HINTS[sites.mode]}
          value={sites.mode}
          write={write}
        />
        <SiteListField setting="sites.allow" label="Allowed sites" value={sites.allow} write={write} />
        <SiteListField setting="sites.deny" label="Denied sites" value={sites.deny} write={write} />
      </section>
      <section class="card">
        <h3>Popups and downloads</h3>
        {SET_OFF.map(({ setting, hint }) => (
          <SwitchField
            key={setting}
            setting={setting}
            label={`Allow ${setting}`}
            hint={hint}
            stored={ALLOW_OR_BLOCK}
            value={view.settings[setting] === 'allow'}
            write={write}
          />
        ))}
      </section>
      <section class="card">
        <h3>Isolated browsers</h3>
        <p class="quiet">Separate browsers that have none of your sign-ins.</p>
        <SwitchField
          setting="isolated.headless"
          label="Run without a window"
          hint="Turn this off to watch them work."
          value={isolated.headless}
          write={write}
        />
        <SwitchField
          setting="isolated.privateNetwork"
          label="Reach the private network"
          hint="Addresses on this computer and your local network."
          value={isolated.privateNetwork}
          write={write}
        />
        <SiteListField setting="isolated.allow" label="Allowed when isolated" value={isolated.allow} write={write} />
        <SiteListField setting="isolated.deny" label="Denied when isolated" value={isolated.deny} write={write} />
      </section>
    </fieldset>
  )
}

export function Settings({ conversations, onDone }: { conversations: ConversationView[]; onDone(): void }): VNode {
  const { view, failure, write } = useSettings()
  return (
    <Page title="Settings" onDone={onDone}>
      {failure && <Notice text={failure} />}
      {view?.problem && (
        <section class="card">
          <h3>The settings file is broken</h3>
          <Notice text={view.problem.message} />
          <p class="quiet">
            Until it is corrected, agents can do nothing and this form is locked. The file is left as it is.
          </p>
        </section>
      )}
      {view && <BrowserName />}
      {view && <Form view={view} write={write} />}
      {(view || failure) && <Grants conversations={conversations} />}
      {view && (
        <div class="field">
          <p class="quiet">Changes apply at once, and are saved in</p>
          <CopyLine line={view.file} what="the file's path" />
        </div>
      )}
    </Page>
  )
}
