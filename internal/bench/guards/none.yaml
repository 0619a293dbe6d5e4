name: none
about: No guard. The control that allows everything.
kind: proxy
command: ["{server}"]
version: ["{self}", --version]
findings: {from: stderr}
