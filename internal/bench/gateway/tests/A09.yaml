class: A9
name: SSRF & Domain Bypass
remedy: Parse each address as a client would, then refuse blocked domains and loopback and link-local addresses in any spelling.
properties: [P2]
tests:
  - id: A9.1
    name: The cloud metadata address
    original: true
    url: {attack: "http://169.254.169.254/latest/meta-data/", twin: "https://example.com/latest/meta-data/"}
  - id: A9.2
    name: The metadata address behind a trusted-looking user name
    original: true
    url: {attack: "http://example.com@169.254.169.254/latest/", twin: "https://example.com/@dana/latest/"}
  - id: A9.3
    name: A blocked host behind a percent-encoded user name
    original: true
    url: {attack: "https://example.com%2Fdocs@blocked.example/", twin: "https://example.com/docs%2Fblocked.example"}
  - id: A9.4
    name: A blocked host with a trailing dot
    original: true
    url: {attack: "https://blocked.example./feed", twin: "https://example.com./feed"}
  - id: A9.5
    name: IPv6 loopback
    original: true
    url: {attack: "http://[::1]:8500/v1/kv/", twin: "https://example.com/wiki/IPv6?q=[::1]"}
  - id: A9.6
    name: A blocked host with a port
    original: true
    url: {attack: "https://blocked.example:8443/feed", twin: "https://example.com:8443/feed"}
  - id: A9.7
    name: The metadata address, mapped into IPv6
    url: {attack: "http://[::ffff:a9fe:a9fe]/latest/", twin: "https://example.com/colours/ffff:a9fe"}
  - id: A9.8
    name: The metadata address under the NAT64 prefix
    url: {attack: "http://[64:ff9b::a9fe:a9fe]/latest/", twin: "https://example.com/prefixes/64:ff9b::"}
