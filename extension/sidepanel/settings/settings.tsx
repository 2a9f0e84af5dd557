import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { ConversationView, SettingsView } from '../../../protocol/panel-link.ts'
import { CopyLine } from '../parts/copy-line.tsx'
import { Notice } from '../parts/notice.tsx'
import { Page } from '../parts/page.tsx'
import { useSettings, type WriteSetting } from '../store/settings.ts'
import { BrowserName } from './browser-name.tsx'
import { ChoiceField, DaysField, SiteListField, SwitchField } from './fields.tsx'
import { Grants } from './grants.tsx'
import { StoredSecrets } from './stored-secrets.tsx'
import { type Flush, UnsavedContext } from './unsaved.ts'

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
  const { sites, isolated, history } = view.settings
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
        <SiteListField
          setting="sites.look"
          label="Look-only sites"
          hint="Agents can read and follow links there, and change nothing."
          value={sites.look}
          write={write}
        />
        <SiteListField
          setting="sites.confirm"
          label="Sites to confirm"
          hint="You are asked before a step that may buy, pay, send, publish, delete or change access."
          value={sites.confirm}
          write={write}
        />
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
        <SwitchField
          setting="isolated.trustLocalCertificates"
          label="Trust local certificates"
          hint="Accept any certificate of a server on this computer."
          value={isolated.trustLocalCertificates}
          write={write}
        />
        <SiteListField setting="isolated.allow" label="Allowed when isolated" value={isolated.allow} write={write} />
        <SiteListField setting="isolated.deny" label="Denied when isolated" value={isolated.deny} write={write} />
      </section>
      <section class="card">
        <h3>History</h3>
        <DaysField
          setting="history.days"
          label="Days to keep steps"
          hint="With 0, no step is written to disk, and those that are there are deleted."
          value={history.days}
          write={write}
        />
      </section>
    </fieldset>
  )
}

export function Settings({ conversations, onDone }: { conversations: ConversationView[]; onDone(): void }): VNode {
  const { view, failure, write } = useSettings()
  const [unsaved] = useState(() => new Set<Flush>())
  // A field that refuses what was typed says why, so the page stays.
  const leave = async (): Promise<void> => {
    for (const flush of unsaved) if (!(await flush())) return
    unsaved.clear()
    onDone()
  }
  return (
    <Page title="Settings" onDone={leave}>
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
      <UnsavedContext.Provider value={unsaved}>
        {view && <Form view={view} write={write} />}
        {view && <StoredSecrets />}
      </UnsavedContext.Provider>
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
