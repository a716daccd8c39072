#!/usr/bin/env bash
# Runs the trainer's tests and every Go test. "make test" provides the models and the Python that the CHATIE_ variables name.
set -euo pipefail
cd "$(dirname "$0")/.."

unset PYTHONDONTWRITEBYTECODE # Without bytecode, each import of PyTorch takes three times as long.
"$CHATIE_TRAIN_PYTHON" -W ignore -m unittest discover -s train

# The race detector covers the library and the server. It leaves out the cluster (internal/queue and the command's tests),
# which would need a second build of NATS, and it cannot see into llama.cpp.
racing=(./engine ./kvcache ./grammar ./tasks ./document/... ./schema ./record)
go test -race "${racing[@]}"
go test -race -short -run Test . ./internal/server
# One package at a time, since a real model takes every core.
go test -p 1 $(go list ./... | grep -vxF "$(go list "${racing[@]}")")
