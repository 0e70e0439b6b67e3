version: "2"

run:
  build-tags: [acceptance]

linters:
  default: standard
  enable: [depguard, errorlint, gocritic, nolintlint, revive, unconvert, unparam]
  settings:
    depguard:
      # Imports run one way: server, then selectors and learner, then analysis.
      rules:
        analysis:
          files: ["**/analysis/**"]
          deny:
            - { pkg: lemmata/server, desc: analysis knows nothing of the layers above it }
            - { pkg: lemmata/selectors, desc: analysis knows nothing of ranking }
            - { pkg: lemmata/learner, desc: analysis knows nothing of learning }
        selectors:
          files: ["**/selectors/**"]
          deny:
            - { pkg: lemmata/server, desc: imports run downwards }
            - { pkg: lemmata/learner, desc: selectors and learner are independent }
        learner:
          files: ["**/learner/**"]
          deny:
            - { pkg: lemmata/server, desc: imports run downwards }
            - { pkg: lemmata/selectors, desc: selectors and learner are independent }
        protocol:
          files: ["$all", "!**/server/lsp/**", "!**/server/acceptance/**"]
          deny:
            - { pkg: go.lsp.dev, desc: only server/lsp knows the protocol }
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [lemmata]
