include third_party/pin.mk
export LLAMA_TAG LLAMA_TREE LLAMA_GIT LLAMA_NPM LLAMA_SRC

CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/chatie-local
PINNED := $(abspath $(CACHE))/llama.cpp-$(LLAMA_TAG)
DEVICE ?= $(if $(shell command -v nvcc),cuda,cpu)
BUILD := $(PINNED)/build-$(DEVICE)
JOBS ?= $(shell nproc)
VERSION ?= $(if $(wildcard .git),$(shell git describe --tags --always --dirty))
export GO_LDFLAGS := -X chatie-local/internal/version.release=$(VERSION)
export LLAMA_SOURCE := $(PINNED)/source
export CONVERTER_PYTHON := $(PINNED)/converter/bin/python

DEMO_MODEL := $(PINNED)/models/smollm2-1.7b-instruct-q4_0.gguf
SMALL_MODEL := $(PINNED)/models/smollm2-360m-instruct-q8_0.gguf
# A folder of safetensors, with the same model beside it as a GGUF.
TEST_BASE := $(PINNED)/models/smollm2-135m-instruct
RANDOM_MODEL := $(PINNED)/models/random-qwen2.5-7b.gguf
MODEL ?= $(DEMO_MODEL)
TINY_MODELS := $(PINNED)/models/tiny

.PHONY: build demo test bench bench-replay libraries source downloads test-model small-model llama-server changed
.SECONDEXPANSION:
.DELETE_ON_ERROR:
# Two builds must not run in one CMake folder. Each is parallel within itself.
.NOTPARALLEL:
MAKEFLAGS += --no-print-directory

# A stamp holds a copy of the files that it was made from, since a new checkout has new times but the same contents.
# $(call if-changed,STAMP,FILES) is a prerequisite that outdates STAMP when they differ.
if-changed = $(shell cat $(2) | cmp -s - $(1) || echo changed)
CONVERTER_PINS := third_party/converter-requirements.txt

# Progress goes to stderr, so that "make -s test-model" prints only a path.

build: libraries
	@scripts/need.sh go
	go build -ldflags "$(GO_LDFLAGS)" -o bin/chatie-local ./cmd/chatie-local

demo: build $(DEMO_MODEL)
	bin/chatie-local -m $(DEMO_MODEL) ner --format table docs/samples/lease.txt

source: | $(LLAMA_SOURCE)

# What the tests fetch. Once the source is there, this can be made beside "libraries".
downloads: $(SMALL_MODEL) $(TEST_BASE).gguf $(PINNED)/converter/trains

test: libraries downloads $(TINY_MODELS)/gemma2.gguf
	@scripts/need.sh go
	CHATIE_TEST_MODEL=$(SMALL_MODEL) CHATIE_TINY_MODELS=$(TINY_MODELS) \
		CHATIE_TEST_BASE=$(TEST_BASE) CHATIE_TRAIN_PYTHON=$(CONVERTER_PYTHON) scripts/test.sh

bench: build $(MODEL) $(BUILD)/bin/llama-server $(BUILD)/bin/llama-bench $(PINNED)/peers/installed
	go run ./bench/compare --model $(MODEL) --tools $(BUILD)/bin --python $(PINNED)/peers/bin/python $(BENCH_FLAGS)

# Times a 7B model's shape with random weights, which is made to follow the right answers.
bench-replay: libraries $(RANDOM_MODEL) $(BUILD)/bin/llama-server $(BUILD)/bin/llama-bench
	go run ./bench/compare --model $(RANDOM_MODEL) --tools $(BUILD)/bin --replay --sentences 400 $(BENCH_FLAGS)

test-model: $(DEMO_MODEL)
	@echo $<

small-model: $(SMALL_MODEL)
	@echo $<

llama-server: $(BUILD)/bin/llama-server
	@echo $<

include scripts/dist.mk

# cgo finds the headers and libraries through these two links.
libraries: $(BUILD)/bin/libllama.so
	@ln -sfn $(LLAMA_SOURCE) third_party/llama.cpp
	@ln -sfn $(BUILD)/bin third_party/lib

$(LLAMA_SOURCE):
	@third_party/fetch-llama.sh $@ >&2

.PRECIOUS: $(PINNED)/build-%/configured
# Without --fresh, CMake would keep each option's old value. It keeps the compiled objects either way.
$(PINNED)/build-%/configured: $$(call if-changed,$$@,CMakeLists.txt) | $(LLAMA_SOURCE)
	@scripts/need.sh cmake cc c++
	@rm -f $@ && mkdir -p $(@D)/project && cp CMakeLists.txt $(@D)/project/
	@cmake --fresh -G "Unix Makefiles" -S $(@D)/project -B $(@D) -DLLAMA_SOURCE=$(LLAMA_SOURCE) \
		-DGGML_CUDA=$(if $(findstring cuda,$*),ON,OFF) -DPORTABLE=$(if $(findstring portable,$*),ON,OFF) $(CMAKE_FLAGS) >&2
	@cp CMakeLists.txt $@

# $(call compile,FOLDER,TARGET) touches the result, which CMake may find no reason to rebuild.
compile = MAKEFLAGS= cmake --build $(1) --parallel $(JOBS) --target $(2) >&2 && touch -c $@

$(PINNED)/build-%/bin/libllama.so: $(PINNED)/build-%/configured
	@$(call compile,$(<D),llama)

$(BUILD)/bin/llama-%: $(BUILD)/configured | $(BUILD)/bin/libllama.so
	@$(call compile,$(BUILD),llama-$*)

$(PINNED)/converter/installed: $$(call if-changed,$$@,$(CONVERTER_PINS)) | $(LLAMA_SOURCE)
	@scripts/need.sh python3 curl
	@echo "Installing llama.cpp's model converter" >&2
	@python3 -m venv $(@D)
	@$(CONVERTER_PYTHON) -m pip install --no-compile --no-cache-dir -r $(CONVERTER_PINS) >&2
	@cp $(CONVERTER_PINS) $@

# The tests train in the converter's environment, which already has PyTorch.
$(PINNED)/converter/trains: $$(call if-changed,$$@,$(CONVERTER_PINS) train/requirements.txt) | $(PINNED)/converter/installed
	@$(CONVERTER_PYTHON) -m pip install -q --no-compile --no-cache-dir -r $(CONVERTER_PINS) -r train/requirements.txt >&2
	@cat $(CONVERTER_PINS) train/requirements.txt >$@

$(PINNED)/peers/installed: $$(call if-changed,$$@,bench/requirements.txt)
	@scripts/need.sh python3
	@python3 -m venv $(@D) && $(@D)/bin/pip install -q -r bench/requirements.txt >&2
	@cp bench/requirements.txt $@

$(RANDOM_MODEL): | libraries $(PINNED)/converter/installed
	@$(CONVERTER_PYTHON) scripts/random_model.py qwen2.5-7b $@

$(SMALL_MODEL): | $(PINNED)/converter/installed
	@scripts/convert-model.sh HuggingFaceTB/SmolLM2-360M-Instruct a10cc1512eabd3dde888204e902eca88bddb4951 q8_0 $@ >&2

$(TEST_BASE).gguf: | $(PINNED)/converter/installed
	@scripts/convert-model.sh HuggingFaceTB/SmolLM2-135M-Instruct 12fd25f77366fa6b3b4b768ec3050bf629380bac f16 $@ $(TEST_BASE) >&2

$(TINY_MODELS)/gemma2.gguf: | libraries $(PINNED)/converter/installed
	@mkdir -p $(@D)
	@$(CONVERTER_PYTHON) scripts/random_model.py tiny-gemma-2 $(@D)/split.gguf --tensors-per-part 30
	@$(CONVERTER_PYTHON) scripts/random_model.py tiny-gemma-2 $@

$(DEMO_MODEL): | $(PINNED)/converter/installed $(BUILD)/bin/llama-quantize
	@scripts/convert-model.sh HuggingFaceTB/SmolLM2-1.7B-Instruct 31b70e2e869a7173562077fd711b654946d38674 f16 $@.f16 >&2
	@$(BUILD)/bin/llama-quantize $@.f16 $@.part Q4_0 >&2
	@mv $@.part $@ && rm $@.f16
