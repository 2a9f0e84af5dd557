/**
 * Leaves the browser no way to the network but the proxy of a context. `deadProxyPort` is a loopback port that we hold
 * and that serves nobody: whatever runs outside a context is sent there.
 */
export function networkFlags(deadProxyPort: number): string[] {
  return [
    `--proxy-server=http://127.0.0.1:${deadProxyPort}`,
    '--proxy-bypass-list=<-loopback>',
    // The rule covers literal addresses too, so the one that the proxies listen on has to be left out.
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    '--disable-quic',
    '--webrtc-ip-handling-policy=disable_non_proxied_udp',
    '--disable-blink-features=SharedWorker',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-domain-reliability',
    '--disable-sync',
  ]
}
