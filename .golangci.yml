version: "2"

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - copyloopvar
    - errorlint
    - gocheckcompilerdirectives
    - nolintlint
    - unconvert
    - usetesting
  settings:
    errcheck:
      exclude-functions:
        # Messages and dumps: there is nowhere to report that they failed.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    nolintlint:
      require-explanation: true
      require-specific: true

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
