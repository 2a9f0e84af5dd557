declare module '*?url' {
  const path: string
  export default path
}
