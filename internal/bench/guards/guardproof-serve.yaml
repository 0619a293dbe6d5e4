name: guardproof-serve
about: guard serve with the default policy.
kind: evaluate
command: ["{self}", guard, serve, --listen, "{listen}"]
version: ["{self}", --version]
