// Another extension's frame in a page makes Chrome detach our debugger.
addEventListener('show-menu', () => {
  const frame = document.createElement('iframe')
  frame.src = chrome.runtime.getURL('menu.html')
  document.body.append(frame)
})
