.PHONY: build install test lint update-scenarios clean

build:
	go build -o bin/skel ./cmd/skel

install:
	go install ./cmd/skel

test:
	go test ./...

lint:
	@unformatted=$$(gofmt -l .) && test -z "$$unformatted" || { echo "gofmt would change:"; echo "$$unformatted"; exit 1; }
	go vet ./...
	go tool staticcheck ./...

# Rewrites the expected output inside the scenario files. Read the diff afterwards.
update-scenarios:
	go test ./cmd/skel -run Scenarios -update

clean:
	rm -rf bin
