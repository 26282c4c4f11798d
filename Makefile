# `make help` lists the targets. Sources are found by their folders, so a new file needs no edit here.

.PHONY: all run picture help clean
.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:
MAKEFLAGS += --no-print-directory --no-builtin-rules

all: ## Build the libraries, the command, the Lua module and the sandbox, as far as what is installed allows

include bindings/make/config.mk
include bindings/make/lua.mk
include bindings/make/build.mk
include bindings/make/packages.mk
include bindings/make/install.mk
include bindings/make/standalone.mk
include bindings/api/api.mk
include bindings/dotnet/dotnet.mk
include bindings/js/js.mk
include tests/harness/tests.mk
include tests/harness/checks.mk
include tests/harness/extras.mk
include tests/dap/dap.mk
include tests/harness/platforms.mk

SCENE ?= scripts/scenes/zombies.lua

run: ## Install what is missing, build, and play the zombie scene, or SCENE=file
	@$(call need,$(BUILD_PACKAGES))
	@$(fetch_lua) || echo "Going on with the system's Lua."
	@$(MAKE) $(PARALLEL) all
	$(OUT)/skulk-demo "$(SCENE)"

picture: ## Draw the sandbox's picture, and the plot of docs/performance.md
	@$(call need,$(BUILD_PACKAGES) lua5.4)
	@$(fetch_lua)
	@$(MAKE) $(PARALLEL) all docs/performance.svg
	$(OUT)/skulk-demo scripts/scenes/zombies.lua --no-window --scale 2 --screenshot docs/sandbox.png >/dev/null

docs/performance.svg: docs/performance.md tests/bench/plot.lua
	lua5.4 tests/bench/plot.lua <$< >$@

clean: ## Remove all that was built
	rm -rf build

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  make %-14s %s\n", $$1, $$2 }' $(filter-out %.d,$(MAKEFILE_LIST))
	@echo
	@echo '  WITHOUT="$(OPTIONAL)" leaves libraries out; V=1 shows commands.'
	@echo '  SKULK_LUA_SOURCE=folder builds that Lua into Skulk; SYSTEM_LUA=1 uses the installed one.'
	@echo '  VARIANT=asan, tsan or any other name builds apart, in build/NAME.'
