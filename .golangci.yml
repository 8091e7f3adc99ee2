version: "2"

run:
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofumpt, goimports, golines]
  settings:
    golines:
      max-len: 120
      tab-len: 4
      reformat-tags: false
    gofumpt:
      module-path: cortex
    goimports:
      local-prefixes: [cortex]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exhaustive
    - gocheckcompilerdirectives
    - gocritic
    - godox
    - gosec
    - intrange
    - lll
    - misspell
    - modernize
    - nilerr
    - nilnesserr
    - noctx
    - nolintlint
    - nosprintfhostport
    - revive
    - rowserrcheck
    - sloglint
    - testifylint
    - thelper
    - tparallel
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  settings:
    thelper:
      tb:
        name: false

    # The walls. A service meets the others only through internal/facts and the
    # graph, and shares with them only internal/shared and internal/platform.
    # An import must pass every rule whose files match.
    depguard:
      rules:
        outside-tracking:
          files:
            - $all
            - "!${base-path}/{internal,subgraphs,migrations}/tracking/**"
            - &composers "!${base-path}/{cmd,internal/app,internal/admin,internal/doctor,internal/demo,tests/e2e,tests/bench/speed,tests/faultrun}/**"
          deny:
            - { pkg: cortex/internal/tracking, desc: &apart "only the service itself, and the packages that wire, administer or test them all, may import it" }
            - { pkg: cortex/subgraphs/tracking, desc: *apart }
            - { pkg: cortex/migrations/tracking, desc: *apart }

        outside-identity:
          files:
            - $all
            - "!${base-path}/{internal,subgraphs,migrations}/identity/**"
            - *composers
          deny:
            - { pkg: cortex/internal/identity, desc: *apart }
            - { pkg: cortex/subgraphs/identity, desc: *apart }
            - { pkg: cortex/migrations/identity, desc: *apart }

        outside-institutional:
          files:
            - $all
            - "!${base-path}/{internal,subgraphs,migrations}/institutional/**"
            - *composers
          deny:
            - { pkg: cortex/internal/institutional, desc: *apart }
            - { pkg: cortex/subgraphs/institutional, desc: *apart }
            - { pkg: cortex/migrations/institutional, desc: *apart }

        outside-connectors:
          files:
            - $all
            - "!${base-path}/{internal,subgraphs,migrations}/connectors/**"
            - *composers
          deny:
            - { pkg: cortex/internal/connectors, desc: *apart }
            - { pkg: cortex/subgraphs/connectors, desc: *apart }
            - { pkg: cortex/migrations/connectors, desc: *apart }

        examples:
          files:
            - ${base-path}/examples/**
          deny:
            - { pkg: cortex/, desc: "an example shows what a stranger can do without Cortex's code" }

        wiring:
          files:
            - $all
            - "!${base-path}/{cmd,internal/app,internal/admin,internal/doctor,internal/demo,tests/e2e,tests/bench,tests/faultrun}/**"
          deny:
            - { pkg: cortex/internal/app, desc: &wiring "it holds every service, so importing it goes round the walls" }
            - { pkg: cortex/internal/admin, desc: *wiring }
            - { pkg: cortex/internal/demo, desc: *wiring }
            - { pkg: cortex/tests, desc: *wiring }

        below-the-gateway:
          list-mode: lax
          files:
            - "${base-path}/{internal,subgraphs,migrations}/{tracking,identity,institutional,connectors}/**"
            - "${base-path}/internal/{platform,facts,shared}/**"
          allow: [cortex/internal/devstack/teststack]
          deny:
            - { pkg: cortex/gateway, desc: the gateway calls the services and never the reverse }
            - { pkg: cortex/internal/devstack, desc: a service is given its servers and never starts them }

        teststack:
          files: [$all, "!$test", "!**/*test/*.go", "!${base-path}/{internal/devstack,tests}/**"]
          deny:
            - { pkg: cortex/internal/devstack/teststack, desc: it is for tests only }

        platform:
          files: ["${base-path}/internal/platform/**"]
          deny:
            - { pkg: cortex/internal/facts, desc: &plumbing platform knows no business rule }
            - { pkg: cortex/internal/shared, desc: *plumbing }

        facts:
          files: ["${base-path}/internal/facts/**"]
          deny:
            - { pkg: cortex/internal/shared, desc: &messages facts holds only messages and their routes }
            - { pkg: cortex/internal/platform/postgres, desc: *messages }

        gateway:
          files: ["${base-path}/gateway/**"]
          deny:
            - { pkg: database/sql, desc: &stateless "the gateway has no database and no broker" }
            - { pkg: github.com/jackc, desc: *stateless }
            - { pkg: github.com/uptrace/bun, desc: *stateless }
            - { pkg: github.com/pressly/goose, desc: *stateless }
            - { pkg: github.com/riverqueue, desc: *stateless }
            - { pkg: github.com/rabbitmq, desc: *stateless }
            - { pkg: cortex/internal/platform/postgres, desc: *stateless }
            - { pkg: cortex/internal/platform/broker, desc: *stateless }
            - { pkg: cortex/internal/platform/outbox, desc: *stateless }
            - { pkg: cortex/internal/devstack, desc: *stateless }

        identity-calls-nobody:
          files: ["${base-path}/internal/identity/**"]
          deny:
            - { pkg: net/http, desc: personal data leaves identity only through its subgraph }

        tracking-calls-nobody:
          files:
            - "${base-path}/internal/tracking/**"
            - "!${base-path}/internal/tracking/{edge,webhookbody}/**"
          deny:
            - { pkg: net/http, desc: third parties are the connectors' to call }

    errcheck:
      exclude-functions:
        - (github.com/jackc/pgx/v5.Tx).Rollback # deferred, and a no-op after Commit
    exhaustive:
      default-signifies-exhaustive: true
    godox:
      keywords: [FIXME, "TODO:"] # without the colon, it is a Portuguese word
    gosec:
      excludes:
        - G104 # errcheck's job
        - G304 # the operator names the files that a command reads
    lll:
      line-length: 120
      tab-width: 4
    misspell:
      mode: restricted # comments only: strings are often Portuguese
    nolintlint:
      require-explanation: true
      require-specific: true
    sloglint:
      static-msg: true # a message built at run time could carry personal data
      key-naming-case: snake

  exclusions:
    generated: strict
    presets: [comments, std-error-handling]
    rules:
      # Tests use seeded randomness and made-up secrets, start programs, and write to folders of their own.
      - path: _test\.go$
        linters: [gosec]
        text: "G(101|115|204|404|702|703):"
      - path: ^tests/bench/speed/
        linters: [gosec]
        text: "G(204|404|702|703):"
      # Running the programs that it finds is what devstack is for.
      - path: ^internal/devstack/
        linters: [gosec]
        text: "G(204|702|703):"
      # These answers are served as JSON or as plain text. gosec's taint analysis reports the line in
      # some runs and not in others, so a nolint comment would itself be reported as unused.
      - path: ^internal/(platform/graph/answer|connectors/hooks/hooks)\.go$
        linters: [gosec]
        text: "G705:"
      # Likewise here, where an fs.FS opens nothing outside itself.
      - path: ^gateway/panel\.go$
        linters: [gosec]
        text: "G703:"
      # A struct tag cannot be broken, and a setting's holds its documentation.
      - source: '`env:".*"`$'
        linters: [lll]
