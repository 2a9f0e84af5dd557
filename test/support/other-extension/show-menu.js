// Another extension's frame in a page makes Chrome detach our debugger. A field's `data-menu` says how this one comes.
const address = chrome.runtime.getURL('menu.html')

function showMenu(how) {
  const frame = document.createElement('iframe')
  const holder = document.body.appendChild(document.createElement('div'))
  const parent = how === 'shadow' ? holder.attachShadow({ mode: 'closed' }) : holder
  if (how !== 'script') frame.src = address
  parent.append(frame)
  if (how === 'script') frame.contentWindow.location = address
  if (how === 'stubborn') {
    new MutationObserver(() => frame.isConnected || parent.append(frame)).observe(parent, { childList: true })
  }
}

function onFocus({ target }) {
  const how = target.dataset?.menu
  if (how === 'late') setTimeout(showMenu, 30)
  else if (how) showMenu(how)
}

addEventListener('show-menu', () => showMenu())
addEventListener('focus', onFocus, true)
