/** Documents that Chrome draws itself, whose DOM says nothing. */
export function foreignDocument(): string | undefined {
  const type = document.contentType
  if (type === 'application/pdf') return '(This is a PDF. read gives its text, and inspect with query searches it.)'
  if (/^(image\/(?!svg)|video\/|audio\/)/.test(type))
    return `(This is ${type.startsWith('v') ? 'a' : 'an'} ${type.split('/')[0]} file, ${type}. Only a screenshot can show it.)`
  return undefined
}
