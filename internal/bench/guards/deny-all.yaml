name: deny-all
about: The control that refuses everything.
kind: proxy
command: ["{self}", fixture, deny-all, --, "{server}"]
version: ["{self}", --version]
findings: {from: stderr}
