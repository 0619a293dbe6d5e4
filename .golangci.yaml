version: "2"
run:
  build-tags: [e2e]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, misspell, nilerr, unconvert, unparam, usestdlibvars, wastedassign]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Detection data spells words as attackers and other languages do.
      - path: internal/(detect|inspect/rules)
        linters: [misspell]
