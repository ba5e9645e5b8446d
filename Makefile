CONTROLLER_GEN_VERSION := v0.22.0
GOLANGCI_LINT_VERSION  := 2.12.2
SETUP_ENVTEST_VERSION  := v0.25.3
KUBERNETES_VERSION     := 1.34.3

# Tools live in directories named for their versions, so a new version is a new target.
TOOLS          := $(CURDIR)/bin/tools
CONTROLLER_GEN := $(TOOLS)/controller-gen-$(CONTROLLER_GEN_VERSION)/controller-gen
GOLANGCI_LINT  := $(TOOLS)/golangci-lint-$(GOLANGCI_LINT_VERSION)/bin/golangci-lint
SETUP_ENVTEST  := $(TOOLS)/setup-envtest-$(SETUP_ENVTEST_VERSION)/setup-envtest
KUBERNETES     := $(TOOLS)/kubernetes-$(KUBERNETES_VERSION)
MICROMAMBA     := $(shell command -v micromamba)
CONDA_CREATE   := $(MICROMAMBA) create --quiet --yes --override-channels --channel conda-forge --prefix

# For example: make test PACKAGES=./test/e2e TESTFLAGS='-v -run Drift'
PACKAGES  ?= ./...
TESTFLAGS ?=

.PHONY: build test demo playground generate lint control-plane

build:
	go build -o bin/hub ./cmd/hub

# One package at a time, since many start control planes. Building first still uses every core.
test: control-plane
	@test -x "$(or $(KUBEBUILDER_ASSETS),bin/k8s)/kube-controller-manager" || \
		echo "WARNING: no kube-controller-manager, so the tests that need it are SKIPPED. Install micromamba to run them."
	go list -race -export -deps -test $(PACKAGES) >/dev/null
	go test -race -p 1 -count 1 -timeout 40m $(TESTFLAGS) $(PACKAGES)

demo: control-plane
	@go run ./test/demo

playground: control-plane
	@go run ./test/demo -playground

generate: $(CONTROLLER_GEN)
	$(CONTROLLER_GEN) object crd paths=./api/... output:crd:dir=internal/crds

lint: $(GOLANGCI_LINT)
	$(GOLANGCI_LINT) run

# The tests and the demo look for etcd and kube-apiserver in KUBEBUILDER_ASSETS, and without that in bin/k8s.
ifdef KUBEBUILDER_ASSETS
control-plane:
	@:
else ifdef MICROMAMBA
control-plane: $(KUBERNETES)/bin/kube-apiserver
	@ln -sfn $(KUBERNETES)/bin bin/k8s
else
control-plane: $(SETUP_ENVTEST)
	@dir=$$($(SETUP_ENVTEST) use '$(basename $(KUBERNETES_VERSION)).x' --bin-dir $(TOOLS)/envtest --print path) && \
		ln -sfn "$$dir" bin/k8s
endif

$(KUBERNETES)/bin/kube-apiserver:
	$(CONDA_CREATE) $(KUBERNETES) kubernetes-server=$(KUBERNETES_VERSION) kubernetes-client=$(KUBERNETES_VERSION) etcd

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
