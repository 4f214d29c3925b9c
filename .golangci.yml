version: "2"
linters:
  default: standard
  enable: [copyloopvar, errorlint, gocritic, intrange, misspell, nolintlint, predeclared, revive, unconvert, unparam]
  settings:
    misspell:
      ignore-rules: [lod]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  allow-parallel-runners: true
