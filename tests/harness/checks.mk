# Formatting, lint and the rules of the architecture.

# F keeps these files and folders.
F := runtime bindings demo scripts tests
NOT_THERE = $(strip $(foreach path,$(F),$(if $(wildcard $(path)),,$(path))))
sources = $(if $(NOT_THERE),$(error F names what is not there: $(NOT_THERE)))$(sort \
    $(shell find $(F:%/=%) /dev/null -name '$(1)'))
COMPILED = $(call sources,*.c) $(call sources,*.cpp)
FORMATTED = $(COMPILED) $(call sources,*.h)
SCRIPTS = $(call sources,*.lua)
CHECKS := check-format check-bindings check-includes check-lua check-types check-c

.PHONY: check format $(CHECKS)
check: ## Check formatting, lint, warnings, Lua types, includes and generated files; F="files or folders" checks only those
	@$(call need,$(CHECK_PACKAGES))
	@$(fetch_lua)
	@$(MAKE) $(PARALLEL) --keep-going --output-sync $(CHECKS)
	@echo "All checks pass."

format: ## Format the C and C++; F="files or folders" formats only those
	@$(call need,clang-format)
	$(if $(strip $(FORMATTED)),$(Q)clang-format -i $(FORMATTED))

check-format:
	$(if $(strip $(FORMATTED)),$(Q)clang-format --dry-run --Werror $(FORMATTED))

check-includes:
	$(Q)lua5.4 tests/harness/includes.lua $(filter-out tests/%,$(FORMATTED))

check-lua:
	$(Q)$(if $(SCRIPTS),luacheck --quiet --no-color --codes $(SCRIPTS),true)

check-types:
	$(Q)$(if $(filter-out tests/%,$(SCRIPTS)),sh tests/harness/types.sh,true)

# A file is checked again only when it, a header that it includes, or the rules have changed.
ifneq ($(filter check-c,$(MAKECMDGOALS)),)
check-c: $(COMPILED:%=build/checked/%.ok)
	@true
-include $(shell find build/checked -name '*.d' 2>/dev/null)
endif

# The analyser learns the invariants from the assertions. It goes less deep than by default, to keep CI short.
ANALYSER := $(ASSERTIONS) -Xclang -analyzer-config -Xclang max-nodes=15000

# Some warnings come only from the optimiser, so the check compiles each file in full. It leaves the object where
# the build finds it, and `make test` need not compile it again.
checked_object = $(OUT)/obj/$<.o
build/checked/%.ok: % .clang-tidy tests/.clang-tidy bindings/make/config.mk tests/harness/checks.mk | $(OUT)/obj/flags $(LUA_NAMES)
	@mkdir -p $(@D) $(dir $(checked_object))
	$(Q)$(call compiler_for,$<) $(call flags_for,$<) $(CODE) $(if $(filter tests/%,$<),,-Werror) \
	    -MMD -MP -MT $@ -MT $(checked_object) -c $< -o $(checked_object)
	@cp $(checked_object:.o=.d) $(@:.ok=.d)
	$(Q)clang-tidy --quiet $< -- $(filter-out $(SHADOW),$(call flags_for,$<)) $(ANALYSER) -fno-caret-diagnostics
	@touch $@

.PHONY: abi
abi: ## Rewrite tests/embed/abi.txt, the checked list of calls and struct layouts, from the headers
	$(Q)lua5.4 -e 'require "tests.embed.shell".write("tests/embed/abi.txt", table.concat(require "tests.embed.abi".describe(), "\n") .. "\n")'
