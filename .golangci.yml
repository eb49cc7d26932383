version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - misspell
    - nolintlint
    - unconvert
  exclusions:
    presets:
      # Closing a file that was only read, and printing, whose error the final flush reports.
      - std-error-handling
formatters:
  enable:
    - gofmt
