SHELL = bash
export CGO_ENABLED = 0

.PHONY: build test e2e lint cross figures generate release

build: ## bin/guardproof
	go build -o bin/ ./cmd/guardproof

test: ## needs only Go
	go test ./...

e2e: ## installs Node and real servers, then tests against them
	. .ci/tools && e2e_tools && go test -tags e2e -count=1 -timeout 15m ./e2e/... ./internal/detect/... ./internal/store ./internal/web

lint:
	@unformatted=$$(gofmt -l cmd internal e2e); [ -z "$$unformatted" ] || { echo "run gofmt on: $$unformatted"; exit 1; }
	go vet -tags e2e ./...
	. .ci/tools && lint_tools && golangci-lint run
	go mod tidy -diff

cross: ## checks that the other systems build; unoptimised, to be quick
	GOOS=darwin GOARCH=arm64 go build -gcflags='all=-N -l -dwarf=false' ./internal/...
	GOOS=windows GOARCH=amd64 go build -gcflags='all=-N -l -dwarf=false' ./internal/...

figures: ## measures the figures in docs/
	. .ci/tools && e2e_tools && scripts/figures

generate: ## the rule reference and the JSON Schemas
	go test ./cmd/guardproof -run 'Current$$' -update

release: ## make release VERSION=1.2.3
	go run golang.org/x/vuln/cmd/govulncheck@v1.11.0 $(if $(VULNDB),-db $(VULNDB)) ./cmd/guardproof
	scripts/release $(VERSION)
