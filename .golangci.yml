version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    misspell:
      mode: restricted
    revive:
      rules:
        - name: context-as-argument
        - name: error-naming
        - name: error-return
        - name: error-strings
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unused-parameter
        - name: var-naming
    depguard:
      rules:
        core:
          files: ["**/internal/bayes/**", "**/internal/fault/**", "**/internal/table/**", "**/internal/unpack/**"]
          deny:
            - {pkg: net/http, desc: the core knows nothing of HTTP}
            - {pkg: bayesd/api, desc: the core knows nothing of HTTP}
            - {pkg: bayesd/internal/contract, desc: the core knows nothing of HTTP}
            - {pkg: bayesd/internal/handlers, desc: the core knows nothing of HTTP}
formatters:
  enable: [gofmt]
