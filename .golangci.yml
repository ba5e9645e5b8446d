version: "2"

run:
  timeout: 20m
  build-tags: [upgrade]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - makezero
    - misspell
    - nilnesserr
    - nolintlint
    - reassign
    - unconvert
    - wastedassign
  settings:
    # The layers of docs/architecture.md, from the bottom up.
    depguard:
      rules:
        api:
          list-mode: lax
          files: ["**/api/**", "!$test"]
          deny:
            - {pkg: github.com/fleetgen/fleetgen, desc: imports run one way}
        kube:
          list-mode: lax
          files: ["**/internal/kube/**", "!$test"]
          allow:
            - github.com/fleetgen/fleetgen/internal/kube
          deny:
            - {pkg: github.com/fleetgen/fleetgen, desc: imports run one way}
        legacy:
          list-mode: lax
          files: ["**/internal/legacy/**", "!$test"]
          allow:
            - github.com/fleetgen/fleetgen/api
            - github.com/fleetgen/fleetgen/internal/legacy
          deny:
            - {pkg: github.com/fleetgen/fleetgen, desc: imports run one way}
        pkg:
          list-mode: lax
          files: ["**/pkg/clusters/**", "**/pkg/engine/**", "**/pkg/watch/**", "!$test"]
          allow:
            - github.com/fleetgen/fleetgen/api
            - github.com/fleetgen/fleetgen/pkg
            - github.com/fleetgen/fleetgen/internal/kube
            - github.com/fleetgen/fleetgen/internal/legacy
          deny:
            - {pkg: github.com/fleetgen/fleetgen, desc: imports run one way}
        engine-is-apart:
          list-mode: lax
          files: ["**/pkg/clusters/**", "**/pkg/watch/**", "!$test"]
          deny:
            - {pkg: github.com/fleetgen/fleetgen/pkg/engine, desc: these know nothing of policies}
        telemetry:
          list-mode: lax
          files: ["**/internal/telemetry/**", "!$test"]
          allow:
            - github.com/fleetgen/fleetgen/api
            - github.com/fleetgen/fleetgen/pkg
            - github.com/fleetgen/fleetgen/internal/kube
            - github.com/fleetgen/fleetgen/internal/telemetry
          deny:
            - {pkg: github.com/fleetgen/fleetgen, desc: imports run one way}
        downstream:
          list-mode: lax
          files: ["**/internal/downstream/**", "!$test"]
          allow:
            - github.com/fleetgen/fleetgen/api
            - github.com/fleetgen/fleetgen/pkg/engine
            - github.com/fleetgen/fleetgen/internal/kube
            - github.com/fleetgen/fleetgen/internal/legacy$
            - github.com/fleetgen/fleetgen/internal/downstream
          deny:
            - {pkg: github.com/fleetgen/fleetgen, desc: imports run one way}
        decide:
          list-mode: lax
          files: ["**/internal/decide/**", "!$test"]
          allow:
            - github.com/fleetgen/fleetgen/api
            - github.com/fleetgen/fleetgen/pkg/engine
            - github.com/fleetgen/fleetgen/internal/kube
            - github.com/fleetgen/fleetgen/internal/telemetry/words
            - github.com/fleetgen/fleetgen/internal/downstream
            - github.com/fleetgen/fleetgen/internal/decide
          deny:
            - {pkg: github.com/fleetgen/fleetgen, desc: imports run one way}
            - {pkg: k8s.io/client-go, desc: decisions make no request}
            - {pkg: sigs.k8s.io/controller-runtime, desc: decisions make no request}
            - {pkg: context, desc: decisions make no request}
        access:
          list-mode: lax
          files: ["**/internal/access/**", "!$test"]
          allow:
            - github.com/fleetgen/fleetgen/api
            - github.com/fleetgen/fleetgen/pkg
            - github.com/fleetgen/fleetgen/internal/kube
            - github.com/fleetgen/fleetgen/internal/legacy
            - github.com/fleetgen/fleetgen/internal/access
            - github.com/fleetgen/fleetgen/internal/downstream
            - github.com/fleetgen/fleetgen/internal/decide
          deny:
            - {pkg: github.com/fleetgen/fleetgen, desc: imports run one way}
        member:
          list-mode: lax
          files: ["**/internal/member/**", "!$test"]
          deny:
            - {pkg: github.com/fleetgen/fleetgen/internal/controller, desc: imports run one way}
            - {pkg: github.com/fleetgen/fleetgen/internal/app, desc: imports run one way}
            - {pkg: github.com/fleetgen/fleetgen/internal/cli, desc: imports run one way}
            - {pkg: github.com/fleetgen/fleetgen/internal/convert, desc: imports run one way}
            - {pkg: github.com/fleetgen/fleetgen/internal/manifest, desc: imports run one way}
            - {pkg: github.com/fleetgen/fleetgen/internal/login, desc: imports run one way}
            - {pkg: sigs.k8s.io/controller-runtime, desc: the loop must run without a network}
        controller:
          list-mode: lax
          files: ["**/internal/controller/**", "!$test"]
          deny:
            - {pkg: github.com/fleetgen/fleetgen/internal/app, desc: imports run one way}
            - {pkg: github.com/fleetgen/fleetgen/internal/cli, desc: imports run one way}
            - {pkg: github.com/fleetgen/fleetgen/internal/member/, desc: the parts of the loop are its own}
        manifest:
          list-mode: lax
          files: ["**/internal/manifest/**", "!$test"]
          allow:
            - github.com/fleetgen/fleetgen/api
            - github.com/fleetgen/fleetgen/pkg
            - github.com/fleetgen/fleetgen/internal/kube
            - github.com/fleetgen/fleetgen/internal/legacy
            - github.com/fleetgen/fleetgen/internal/manifest
          deny:
            - {pkg: github.com/fleetgen/fleetgen, desc: imports run one way}
        login:
          list-mode: lax
          files: ["**/internal/login/**", "!$test"]
          allow:
            - github.com/fleetgen/fleetgen/api
            - github.com/fleetgen/fleetgen/pkg/clusters
            - github.com/fleetgen/fleetgen/internal/kube
          deny:
            - {pkg: github.com/fleetgen/fleetgen, desc: imports run one way}
        convert:
          list-mode: lax
          files: ["**/internal/convert/**", "!$test"]
          deny:
            - {pkg: github.com/fleetgen/fleetgen/internal/member, desc: imports run one way}
            - {pkg: github.com/fleetgen/fleetgen/internal/controller, desc: imports run one way}
            - {pkg: github.com/fleetgen/fleetgen/internal/app, desc: imports run one way}
            - {pkg: github.com/fleetgen/fleetgen/internal/cli, desc: imports run one way}
        app:
          list-mode: lax
          files: ["**/internal/app/**", "!$test"]
          deny:
            - {pkg: github.com/fleetgen/fleetgen/internal/cli, desc: imports run one way}
        product:
          list-mode: lax
          files: ["**/cmd/**", "**/internal/**", "!$test"]
          deny:
            - {pkg: github.com/fleetgen/fleetgen/test, desc: tests use the product and not the reverse}
        simulation:
          list-mode: lax
          files: ["**/test/simulation/*.go"]
          allow:
            - github.com/fleetgen/fleetgen/api
            - github.com/fleetgen/fleetgen/test/simulation
          deny:
            - {pkg: github.com/fleetgen/fleetgen, desc: the properties share no code with what they check}
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/fleetgen/fleetgen

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
