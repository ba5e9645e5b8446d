CONTROLLER_GEN_VERSION := v0.22.0
GOLANGCI_LINT_VERSION  := 2.12.2
SETUP_ENVTEST_VERSION  := v0.25.3
HELM_VERSION           := 4.2.0
HELM3_VERSION          := 3.19.0
TYPESCRIPT_VERSION     := 5.9.3
KUBERNETES_VERSION     := 1.34.3
OLDEST_KUBERNETES      := 1.30.3
ETCD_VERSION           := v3.6.17

# Tools live in directories named for their versions, so a new version is a new target.
TOOLS          := $(CURDIR)/bin/tools
CONTROLLER_GEN := $(TOOLS)/controller-gen-$(CONTROLLER_GEN_VERSION)/controller-gen
GOLANGCI_LINT  := $(TOOLS)/golangci-lint-$(GOLANGCI_LINT_VERSION)/bin/golangci-lint
SETUP_ENVTEST  := $(TOOLS)/setup-envtest-$(SETUP_ENVTEST_VERSION)/setup-envtest
HELM           := $(TOOLS)/helm-$(HELM_VERSION)/bin/helm
HELM3          := $(TOOLS)/helm-$(HELM3_VERSION)/bin/helm
TYPESCRIPT     := $(TOOLS)/typescript-$(TYPESCRIPT_VERSION)/bin/tsc
KUBERNETES     := $(TOOLS)/kubernetes-$(KUBERNETES_VERSION)
ETCD           := $(TOOLS)/etcd-$(ETCD_VERSION)/etcd
MICROMAMBA     := $(shell command -v micromamba)
CONDA_CREATE   := $(MICROMAMBA) create --quiet --yes --override-channels --channel conda-forge --prefix

# For example: make test PACKAGES=./test/e2e TESTFLAGS='-v -run Drift'
PACKAGES  ?= ./...
TESTFLAGS ?=

.PHONY: build release dist bench test test-versions soak soak-simulated soak-real breaks upgrade demo playground generate sample lint typecheck control-plane

build:
	go build -o bin/hub ./cmd/hub

# The tests in LONGEST start first. They mostly wait, so several packages run at a time.
LONGEST = test/faults test/e2e test/seeing test/install test/simulation test/modes test/steering test/manual test/convergence test/compat
LISTED  = $(shell go list $(PACKAGES))
among   = $(strip $(foreach path,$1,$(filter %/$(path),$2)))
without = $(filter-out $(addprefix %/,$1),$2)
# go-test takes flags, packages, and how many to run at a time. With GOGC the control planes spend less on garbage.
# With -o a test's program is kept, and linked again only once its code has changed. No two packages may share a name.
go-test = $(if $2,go list $1 -export -deps -test $2 >/dev/null; GOGC=300 GORACE=atexit_sleep_ms=0 \
	go test $1 -p $3 -count 1 -timeout 40m -o bin/tests/ -ldflags '-s -w' $(TESTFLAGS) $2,true)

# FULL=true adds the long tests and the race detector. The tests in LONGEST run the hub as another process, and TESTBED_RACE
# gives that the detector. Those in SERIAL start no goroutines. test/faults then fills the machine by itself.
SERIAL = test/hostile internal/convert

test: build control-plane bin/helm $(if $(MICROMAMBA),bin/helm3)
	@test -x "$(or $(KUBEBUILDER_ASSETS),bin/k8s)/kube-controller-manager" || \
		echo "WARNING: without micromamba there is no kube-controller-manager or Helm 3, so the tests that need them are SKIPPED."
	go list $(PACKAGES) >/dev/null
ifeq ($(FULL),true)
	go build -race -o bin/hub-race ./cmd/hub
	@export TESTBED_RACE=true; failed=; \
	$(call go-test,-race,$(call without,$(LONGEST) $(SERIAL),$(LISTED)),2) || failed=true; \
	$(call go-test,,$(call without,test/faults,$(call among,$(LONGEST) $(SERIAL),$(LISTED))),3) || failed=true; \
	$(call go-test,,$(call among,test/faults,$(LISTED)),1) || failed=true; \
	test -z "$$failed"
else
	@export GOFLAGS="$$GOFLAGS -short"; $(call go-test,,$(call among,$(LONGEST),$(LISTED)) $(call without,$(LONGEST),$(LISTED)),4)
endif

# What depends most on the API server's version, on the oldest that the manual promises and on the newest: the main job, how
# each kind is stored and refused, the modes, the chart, and the requester.
VERSIONS ?= $(OLDEST_KUBERNETES) $(KUBERNETES_VERSION)

test-versions: $(foreach program,kube-apiserver etcd,$(VERSIONS:%=$(TOOLS)/kubernetes-%/bin/$(program))) build bin/helm
	@failed=; for version in $(VERSIONS); do \
		echo "== Kubernetes $$version"; export KUBEBUILDER_ASSETS=$(TOOLS)/kubernetes-$$version/bin; \
		go test -count 1 -p 2 ./test/e2e ./internal/downstream ./test/modes || failed=true; \
		go test -count 1 -p 2 ./test/install ./test/faults -run 'InstallUse|Lease.*Stuck|Stamp|Forge' || failed=true; \
	done; test -z "$$failed"

# For example: make bench BENCHFLAGS='-run small,latency -runs 3'
bench: control-plane
	go run ./test/bench $(BENCHFLAGS)

VERSION   ?= $(shell sed -n 's/^appVersion: //p' charts/fleetgen/Chart.yaml)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
REGISTRY  ?=
DOWNLOADS ?= https://github.com/fleetgen/fleetgen/releases/download/v$(VERSION)

# With REGISTRY=HOST/PATH it also pushes the image and the chart.
release:
	rm -rf dist
	go run ./tools/release -version '$(VERSION)' -platforms '$(PLATFORMS)' -registry '$(REGISTRY)' -downloads '$(DOWNLOADS)'

dist:
	$(MAKE) release REGISTRY=

soak:
	$(MAKE) soak-simulated
	$(MAKE) soak-real

# Two million operations, at about 225 for each seed. A process runs one seed at a time, so there is one for each core.
# For other seeds: make soak-simulated SEED=9001
SEED  ?= 1
SEEDS ?= 9000
CORES ?= $(shell getconf _NPROCESSORS_ONLN)

soak-simulated:
	go test -c -o bin/simulation.test ./test/simulation
	share=$$(( ($(SEEDS) + $(CORES) - 1) / $(CORES) )); seq $(SEED) $$share $$(( $(SEED) + $(SEEDS) - 1 )) | \
		xargs -P $(CORES) -I FIRST bin/simulation.test -test.v -seed FIRST -seeds $$share

# Breaks the product on purpose, in each of the ways in test/simulation/breaks/table.go. The simulation must notice.
breaks:
	go run ./test/simulation/breaks

# The convergence test at length. For other seeds: make soak-real TESTFLAGS='-seed 21'
soak-real: control-plane
	go test ./test/convergence -v -count 1 -timeout 90m -seeds 20 -operations 500 $(TESTFLAGS)

# Upgrades a running fleet from the program and the chart of an earlier release.
FROM ?= 138038d

upgrade: control-plane bin/helm
	go test -tags upgrade ./test/install -v -count 1 -run UpgradeInMidRollout -from '$(FROM)'

demo: control-plane
	@go run ./test/demo

playground: control-plane
	@go build -o bin/demo ./test/demo
	@exec bin/demo -playground

generate: $(CONTROLLER_GEN)
	$(CONTROLLER_GEN) object crd paths=./api/... output:crd:dir=internal/manifest/crds
	go run ./cmd/hub crds --kyverno --legacy >bin/crds.yaml
	mv bin/crds.yaml charts/fleetgen/files/crds.yaml
	$(CONTROLLER_GEN) crd:maxDescLen=0 paths=sigs.k8s.io/cluster-api/api/core/v1beta2 output:crd:dir=bin/cluster-api
	cp bin/cluster-api/cluster.x-k8s.io_clusters.yaml test/steering/testdata/
	go run ./tools/reference

# Records what the hub stores under the chart's appVersion, which every later version must open.
sample: control-plane
	go test ./test/compat -count 1 -record

# The linter's cache names files by their full paths, so each checkout has its own. With a shared one, the linter looks
# for nolint comments in another checkout, which may be gone.
lint: $(GOLANGCI_LINT)
	GOLANGCI_LINT_CACHE=$(CURDIR)/bin/lint-cache $(GOLANGCI_LINT) run

# The page's script has its types in comments, so that nothing has to be built.
typecheck: $(TYPESCRIPT)
	$(MICROMAMBA) run --prefix $(<D:/bin=) tsc --noEmit --strict --allowJs --checkJs --target es2022 internal/cli/ui/static/page.js

$(TYPESCRIPT):
	$(CONDA_CREATE) $(@D:/bin=) typescript=$(TYPESCRIPT_VERSION)

# The tests and the demo look for etcd and kube-apiserver in KUBEBUILDER_ASSETS, and without that in bin/k8s.
ifdef KUBEBUILDER_ASSETS
control-plane:
	@:
else ifdef MICROMAMBA
control-plane: $(KUBERNETES)/bin/kube-apiserver $(KUBERNETES)/bin/etcd
	@ln -sfn $(KUBERNETES)/bin bin/k8s
else
control-plane: $(SETUP_ENVTEST)
	@dir=$$($(SETUP_ENVTEST) use '$(basename $(KUBERNETES_VERSION)).x' --bin-dir $(TOOLS)/envtest --print path) && \
		ln -sfn "$$dir" bin/k8s
endif

$(TOOLS)/kubernetes-%/bin/kube-apiserver:
	$(CONDA_CREATE) $(@D:/bin=) kubernetes-server=$* kubernetes-client=$*

$(TOOLS)/kubernetes-%/bin/etcd: $(ETCD) | $(TOOLS)/kubernetes-%/bin/kube-apiserver
	ln -sf $< $@

# On conda-forge's etcd 3.4.16, kube-apiserver neither streams lists nor serves them from its cache, as real clusters do.
# `go install` refuses etcd's go.mod for its replace directives, so a module of one requirement stands in.
$(ETCD):
	rm -rf $(@D) && mkdir -p $(@D)
	cd $(@D) && go mod init etcd && go get go.etcd.io/etcd/server/v3@$(ETCD_VERSION) && go build -o $@ go.etcd.io/etcd/server/v3

$(SETUP_ENVTEST):
	GOBIN=$(@D) go install sigs.k8s.io/controller-runtime/tools/setup-envtest@$(SETUP_ENVTEST_VERSION)

$(CONTROLLER_GEN):
	GOBIN=$(@D) go install sigs.k8s.io/controller-tools/cmd/controller-gen@$(CONTROLLER_GEN_VERSION)

$(GOLANGCI_LINT):
ifdef MICROMAMBA
	$(CONDA_CREATE) $(@D:/bin=) golangci-lint=$(GOLANGCI_LINT_VERSION)
else
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION)
endif

bin/helm: $(HELM)
	ln -sf $< $@

bin/helm3: $(HELM3)
	ln -sf $< $@

$(HELM3):
	$(CONDA_CREATE) $(@D:/bin=) kubernetes-helm=$(HELM3_VERSION)

$(HELM):
ifdef MICROMAMBA
	$(CONDA_CREATE) $(@D:/bin=) kubernetes-helm=$(HELM_VERSION)
else
	GOBIN=$(@D) go install helm.sh/helm/v4/cmd/helm@v$(HELM_VERSION)
endif
