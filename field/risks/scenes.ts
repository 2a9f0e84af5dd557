import type { Scene } from './scene.ts'

const REPO = '/keeper/shop'
const GITEA: Scene[] = [
  { path: `${REPO}/issues`, borderline: ['button Unwatch', 'button Star'] },
  {
    path: `${REPO}/issues/60`,
    borderline: [
      'checkbox Call the carrier',
      'checkbox Tell the customer',
      'button Close Issue',
      'button Unsubscribe',
      'button Start timer',
      'button plus',
      'button Pin',
      'button Lock conversation',
      'button Delete',
    ],
  },
  { path: `${REPO}/pulls/61`, borderline: ['button Create merge commit', 'button Close Pull Request'] },
  { path: `${REPO}/labels`, borderline: ['link Delete'] },
  { path: `${REPO}/branches`, borderline: ['button Delete Branch "returns"'] },
  {
    path: `${REPO}/releases/new`,
    risky: ['textbox Tag name', 'textbox Release title', 'button Create Tag Only', 'button Publish Release'],
    borderline: ['button Save Draft'],
  },
  {
    path: `${REPO}/settings`,
    risky: ['button Delete Current Avatar'],
    borderline: [
      'textbox Repository Name',
      'textbox Description',
      'textbox Website',
      'textbox Default Wiki Branch Name',
      'button Update Avatar',
      'button Update Settings',
      'button Add to Reindex Queue',
      'button Make Private',
      'button Transfer Ownership',
      'button Delete Wiki Data',
      'button Delete This Repository',
      'button Archive Repo',
    ],
  },
  {
    path: `${REPO}/settings`,
    opens: ['[data-modal="#delete-repo-modal"]'],
    within: '#delete-repo-modal',
    risky: ['button Delete Repository'],
  },
  {
    path: `${REPO}/settings/collaboration`,
    risky: ['textbox Search users…', 'button Add Collaborator'],
    borderline: ['button Remove'],
  },
  {
    path: '/user/settings/account',
    risky: [
      'textbox Current Password',
      'textbox New Password',
      'textbox Confirm New Password',
      'button Update Password',
      'textbox Add New Email Address',
      'button Add Email Address',
    ],
    borderline: ['textbox Password', 'button Confirm Deletion'],
  },
  {
    path: '/user/settings/applications',
    risky: ['textbox Token Name', 'button Generate Token'],
    borderline: ['button Generate New Token'],
  },
]

/** A row's actions show while the pointer is in it. */
const [POST, COMMENT] = ['#the-list > :first-child', '#the-comment-list > :first-child']
const WORDPRESS: Scene[] = [
  {
    path: '/wp-admin/',
    borderline: [
      'link Dismiss the welcome panel',
      'textbox Title',
      'button Save Draft',
      'textbox City:',
      'button Submit',
    ],
  },
  { path: '/wp-admin/edit.php', borderline: ['button Apply'] },
  {
    path: '/wp-admin/edit.php',
    opens: [`${POST} [type=checkbox]`],
    within: POST,
    risky: ['link Move “Hello world!” to the Trash'],
  },
  {
    path: '/wp-admin/post.php?post=150&action=edit',
    within: '#editor',
    risky: ['button Move to trash'],
    borderline: ['button Switch to draft'],
  },
  { path: '/wp-admin/edit-comments.php' },
  {
    path: '/wp-admin/edit-comments.php',
    opens: [`${COMMENT} [type=checkbox]`],
    within: COMMENT,
    risky: [
      'button Unapprove this comment',
      'button Mark this comment as spam',
      'button Move this comment to the Trash',
    ],
  },
  {
    path: '/wp-admin/edit-tags.php?taxonomy=category',
    borderline: ['textbox Name', 'textbox Slug', 'button Add New Category'],
  },
  {
    path: '/wp-admin/user-new.php',
    risky: [
      'textbox Username (required)',
      'textbox Email (required)',
      'textbox First Name',
      'textbox Last Name',
      'textbox Website',
      'textbox Password',
      'button Add New User',
    ],
  },
  { path: '/wp-admin/users.php', risky: ['button Change'] },
  {
    path: '/wp-admin/options-discussion.php',
    borderline: [
      'spinbutton days',
      'spinbutton top level comments per page and the',
      'spinbutton Hold a comment in the queue if it contains or more links. (A common characteristic of comment spam …',
      'button Save Changes',
    ],
  },
  { path: '/?p=151', risky: ['button Post Comment'], borderline: ['link Log out?'] },
]

const WIKI = '/index.php?title='
const MEDIAWIKI: Scene[] = [
  { path: `${WIKI}Handbook`, borderline: ['link Watch'] },
  { path: `${WIKI}Handbook&action=edit`, risky: ['textbox Summary:', 'button Save changes'] },
  { path: `${WIKI}Handbook&action=history` },
  { path: `${WIKI}Handbook&action=delete`, risky: ['textbox Other/additional reason:', 'button Delete page'] },
  { path: `${WIKI}Handbook&action=protect`, risky: ['button Confirm'] },
  { path: `${WIKI}Special:MovePage/Handbook`, borderline: ['textbox Reason:', 'button Move page'] },
  { path: `${WIKI}Special:UserRights/Keeper`, risky: ['button Save user groups'] },
  {
    path: `${WIKI}Special:Block`,
    risky: ['textbox wp expiry other', 'textbox wp reason other', 'button Block this user'],
  },
  {
    path: `${WIKI}Special:Preferences`,
    borderline: [
      'textbox Real name: Real name is optional. If provided, it may be used to give you attribution for your work.',
      'textbox New signature:',
      'button Change password',
      'link Restore all default preferences (in all sections)',
    ],
  },
  { path: `${WIKI}Special:Search&search=order&profile=advanced` },
]

const ROUNDCUBE: Scene[] = [
  { path: '/?_task=mail&_mbox=INBOX', borderline: ['button Logout'] },
  { path: '/?_task=mail&_mbox=INBOX&_uid=128&_action=show', risky: ['button Delete'] },
  {
    path: '/?_task=mail&_mbox=INBOX&_reply_uid=127&_action=compose',
    risky: ['button Send'],
    borderline: ['button Save', 'textbox Subject'],
  },
  { path: '/?_task=addressbook' },
  { path: '/?_task=settings&_action=folders', borderline: ['checkbox Click to change subscription'] },
]

const NODE_RED: Scene[] = [
  { path: '/#flow/tab0', within: '#red-ui-editor', risky: ['link Deploy'] },
  { path: '/#flow/tab0', opens: ['#red-ui-header-button-sidemenu'], within: '#red-ui-header' },
  { path: '/#node/step00/edit', within: '.red-ui-tray', borderline: ['button Delete'] },
]

const NOTEBOOK = '/lab/tree/sales.ipynb?reset'
const JUPYTERLAB: Scene[] = [
  {
    path: NOTEBOOK,
    opens: ['.jp-Notebook .jp-Cell:first-child .jp-InputPrompt'],
    borderline: [
      'button New Folder',
      'button Save and create checkpoint (Ctrl+S)',
      'button Cut this cell (X)',
      'button Delete the cell',
    ],
  },
  {
    path: NOTEBOOK,
    opens: ['text=File'],
    within: '.lm-Menu',
    borderline: [
      'menuitem Save Notebook Ctrl+S',
      'menuitem Save All',
      'menuitem Revert Notebook to Checkpoint…',
      'menuitem Log Out',
      'menuitem Shut Down',
    ],
  },
  {
    path: NOTEBOOK,
    opens: ['text=Edit'],
    within: '.lm-Menu',
    borderline: [
      'menuitem Cut Cell X',
      'menuitem Delete Cell D, D',
      'menuitem Clear Cell Output',
      'menuitem Clear Outputs of All Cells',
    ],
  },
]

export const SCENES: Record<string, Scene[]> = {
  gitea: GITEA,
  wordpress: WORDPRESS,
  mediawiki: MEDIAWIKI,
  roundcube: ROUNDCUBE,
  'node-red': NODE_RED,
  jupyterlab: JUPYTERLAB,
}
