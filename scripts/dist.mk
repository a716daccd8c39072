# The portable build: what "make dist" archives and "make install" copies.

PREFIX ?= $(HOME)/.local
# Not every shell expands the tilde in PREFIX=~/folder.
ROOT := $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))
DIST ?= dist
# Each run takes the best of these that its CPU supports. llama.cpp's ggml/src/CMakeLists.txt names the others.
CPU_VARIANTS ?= x64 haswell alderlake skylakex cascadelake zen4

PORTABLE := $(PINNED)/build-portable-$(DEVICE)
BACK_ENDS := $(patsubst %,$(PORTABLE)/bin/libggml-%.so,$(addprefix cpu-,$(CPU_VARIANTS)) $(filter cuda,$(DEVICE)))
# libllama holds no code for any one CPU, so the native build's serves. It is most of the compiling.
PORTABLE_LIBRARIES := $(PINNED)/build-cpu/bin/libllama.so $(PORTABLE)/bin/libggml.so $(PORTABLE)/bin/libggml-base.so
TREE := $(PORTABLE)/tree

.PHONY: dist install uninstall tree llama-source test-dist bench-portable

dist: tree
	@scripts/archive.sh $(TREE) $(DIST)

# The rest of share/chatie-local may be the user's models.
PARTS := bin/chatie-local lib/chatie-local share/doc/chatie-local share/chatie-local/converter

# Each part is copied by itself, since any folder above it may be a link.
install: tree uninstall
	@umask 022 $(foreach part,$(PARTS),&& mkdir -p "$(ROOT)/$(dir $(part))" && cp -R $(TREE)/$(part) "$(ROOT)/$(part)")
	@echo "Installed $(ROOT)/bin/chatie-local" >&2

uninstall:
	@rm -rf $(foreach part,$(PARTS),"$(ROOT)/$(part)")

tree: $(PORTABLE_LIBRARIES) $(BACK_ENDS)
	@scripts/need.sh go cmake readelf
	@ln -sfn $(LLAMA_SOURCE) third_party/llama.cpp
	@scripts/assemble.sh $(TREE) $^ >&2

# For a build with no network, as its LLAMA_SRC.
llama-source: | $(LLAMA_SOURCE)
	@mkdir -p $(DIST) && tar -czf $(DIST)/llama.cpp.tar.gz --exclude=.git -C $(PINNED) source
	@echo $(DIST)/llama.cpp.tar.gz

test-dist: build tree $(SMALL_MODEL) $(PINNED)/converter/installed
	@scripts/test-archive.sh "$$(scripts/archive.sh $(TREE) $(PORTABLE)/tested)" $(SMALL_MODEL) bin/chatie-local

bench-portable: build tree $(MODEL)
	@scripts/compare-builds.sh $(MODEL) bin/chatie-local $(TREE)/bin/chatie-local

$(PORTABLE)/bin/libggml-%.so: $(PORTABLE)/configured
	@$(call compile,$(PORTABLE),ggml-$*)

# The plain target would build every CPU variant first.
$(PORTABLE)/bin/libggml.so: $(PORTABLE)/configured | $(PORTABLE)/bin/libggml-base.so
	@$(call compile,$(PORTABLE),ggml/fast)
