// Most classes say how a control looks or what state it is in. Only one that names an action or a thing is a name.

const TELLING = new Set(
  `accept account add alert apply approve archive attach attachment avatar back backward basket bell bin bold bookmark
  burger calendar call camera cancel caret cart chat check chevron clear clone close closer collapse comment compose
  confirm copy create cross crop cut date decline decrease decrement delete destroy discard dislike dismiss done download
  downvote drag duplicate edit email emoji erase exit expand expander export favorite favourite filter find flag folder
  follow forward fullscreen gear grip hamburger handle heart help hide history home import important increase increment
  info insert italic kebab launch like lock login logo logout mail maximize menu message mic minimize minus more mute next
  notification notifications options password paste pause pen pencil phone pin play plus port prev preview previous print
  profile quantity query rating redo refresh reject reload remove rename repeat reply report reset restore retry retweet
  rewind rotate run save search send settings share shuffle skip sort star stop submit subscribe swap sync thumb toggle
  toggler trash undo unlock update upload upvote username volume vote zoom`.split(/\s+/),
)
/** These make a class a rule of style or a state, whatever else is in it: `no-print`, `is-pinned`, `btn-info`. */
const STYLING =
  /^(is|has|can|no|not|ng|with|cursor|text|bg|border|fill|stroke|d|hidden|hover|focus|backdrop)$|^(none|enabled|disabled|active|selected|clicked|on|off|item)$/
const VARIANT = /^(btn|button|badge|alert|label)-(outline-)?info$/

export function isTellingClass(token: string): boolean {
  if (!/^[a-z][a-z_-]{1,40}$/i.test(token) || VARIANT.test(token)) return false
  const words = token
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .split(/[-_]+/)
  return words.some((word) => TELLING.has(word)) && !words.some((word) => STYLING.test(word))
}
