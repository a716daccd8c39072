#!/usr/bin/env bash
# Runs every Go test. "make test" provides the models that CHATIE_TEST_MODEL and CHATIE_TINY_MODELS name.
set -euo pipefail
cd "$(dirname "$0")/.."

# The race detector covers the packages that hold goroutines. It would only slow the others, and cannot see into llama.cpp.
racing=(./engine ./kvcache ./grammar ./tasks ./document/... ./schema ./record)
go test -race "${racing[@]}"
go test -race -short -run Test . ./internal/server
# One package at a time, since a real model takes every core.
go test -p 1 $(go list ./... | grep -vxF "$(go list "${racing[@]}")")
