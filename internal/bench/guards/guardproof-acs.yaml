name: guardproof-acs
about: guard serve as a signing ACS Guardian, with the default policy.
kind: acs
command: ["{self}", guard, serve, --listen, "{listen}", --key-file, "{key_file}"]
version: ["{self}", --version]
