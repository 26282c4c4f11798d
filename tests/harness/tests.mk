# Tests and benchmarks.
#
# tests/AREA/NAME_test.c is a cmocka program, and tests/AREA/NAME_test.lua is run by busted.
# tests/bench/NAME_bench.c and NAME_bench.lua are benchmarks.
# Any other C file is a helper to the programs of its folder; those in tests/support serve all.

# T keeps the files whose path holds one of its words. Only the command line sets it, never the environment.
T :=
chosen = $(foreach file,$(sort $(wildcard $(1))),$(if $(T),$(if $(strip $(foreach word,$(T),$(findstring $(word),$(file)))),$(file)),$(file)))
helpers = $(filter-out %_test.c.o %_bench.c.o %_fuzz.c.o,$(call objects,$(1)/*.c tests/support/*.c))

# These build Skulk again from nothing, several times over. They run only when T names them.
PACKAGE_TESTS := tests/embed/cmake_test.lua tests/embed/package_test.lua tests/embed/threads_test.lua

# These are slow under ASan. Unless T names them, `make test` runs them in the plain build alone.
SLOW_TESTS := tests/nav/limits_test.c tests/nav/changes_test.c tests/nav/methods_test.c tests/keep/saves_test.lua \
    tests/cli/command_test.lua tests/cli/check_test.lua tests/lua/rollback_test.lua tests/lua/memory_test.c \
    tests/lua/limits_test.lua tests/scripts/together_test.lua tests/demo/window_test.c

C_TESTS := $(strip $(call chosen,tests/*/*_test.c))
LUA_TESTS := $(filter-out $(if $(T),,$(PACKAGE_TESTS)),$(call chosen,tests/*/*_test.lua))
BENCHMARKS := $(call chosen,tests/bench/*_bench.c tests/bench/*_bench.lua)
PEERS := $(patsubst ../shared/peers/%.cpp,$(OUT)/peers/%,$(wildcard ../shared/peers/*.cpp))
# "plain" is the build that users get.
VARIANTS ?= plain asan

.PHONY: test test-slow test-packages test-programs bench bench-programs
test: ## Run the tests, plain and under ASan and UBSan; T=nav picks files, NAME=words one test, VARIANTS=plain one build
	@$(call need,$(TEST_PACKAGES))
	@$(fetch_lua)
	@$(foreach variant,$(VARIANTS),$(MAKE) $(PARALLEL) VARIANT=$(filter-out plain,$(variant)) test-programs &&) true
	@JOBS=$(JOBS) VARIANTS="$(VARIANTS)" SKULK_TEST_NAME="$$NAME_GIVEN" NOT_UNDER_ASAN="$(if $(T),,$(SLOW_TESTS))" \
	    bash tests/harness/run.sh $(LUA_TESTS) $(C_TESTS)
# Some systems have a NAME in the environment.
test: export NAME_GIVEN := $(if $(filter command line,$(origin NAME)),$(NAME))

test-slow: ## Run under ASan and UBSan the slow tests that `make test` runs only plain
	@$(MAKE) test T="$(SLOW_TESTS)" VARIANTS=asan

test-packages: ## Build and install Skulk in each way that a user can, and run hosts on it
	@SKULK_TEST_SECONDS=$${SKULK_TEST_SECONDS:-900} $(MAKE) test T="$(PACKAGE_TESTS)" VARIANTS=plain

test-programs: build/locale/de_DE $(C_TESTS:%.c=$(OUT)/%) $(if $(LUA_TESTS)$(filter tests/cli/% tests/demo/%,$(C_TESTS)),all $(OUT)/tests/lua5.4)
	@true

bench: ## Measure Skulk, beside its peers if ../shared has them; T=paths picks files
	@$(call need,$(BENCH_PACKAGES))
	@$(fetch_lua)
	@$(MAKE) $(PARALLEL) bench-programs
	$(if $(PEERS),,@echo "Skipped: the peers and the real levels, since ../shared is not there.")
	@export SKULK_BUILD=$(OUT) $(if $(PEERS),SKULK_PEERS=$(OUT)/peers) LUA_CPATH='$(OUT)/?.so;;' LUA_PATH='./?.lua;;'; \
	for file in $(BENCHMARKS); do \
	    printf '\n== %s\n' $$file; \
	    case $$file in *.c) $(OUT)/$${file%.c} $(ARGS) ;; *) lua5.4 $$file $(ARGS) ;; esac || exit; \
	done

bench-programs: $(patsubst %.c,$(OUT)/%,$(filter %.c,$(BENCHMARKS))) $(PEERS) $(if $(filter %.lua,$(BENCHMARKS)),all)
	@true

# A locale with a decimal comma, for LOCPATH=build/locale.
build/locale/de_DE:
	@mkdir -p $(@D)
	$(Q)localedef -i de_DE -f ISO-8859-1 $@

$(OUT)/peers/%: ../shared/peers/%.cpp
	$(call say,compile $<)
	@mkdir -p $(@D)
	$(Q)$(CXX) -std=c++17 -O2 -I$(RECAST_INCLUDE) $< -lDetourCrowd -lDetour -lRecast -o $@

# A stock interpreter cannot load a module that was built with a sanitizer; this one can.
$(OUT)/tests/lua5.4: tests/harness/interpreter.c $(OUT)/obj/flags
	@mkdir -p $(@D)
	$(Q)$(LINK) $(STOCK_LUA_CFLAGS) $< $(STOCK_LUA_LIBS) -Wl,--no-as-needed $(filter -lstdc++,$(LIBS)) -o $@

$(filter $(OUT)/tests/demo/%,$(C_TESTS:%.c=$(OUT)/%)): $(OUT)/obj/sandbox.a $(OUT)/obj/tools.a
$(OUT)/tests/bench/sandbox_bench $(OUT)/tests/bench/attach_bench: $(OUT)/obj/sandbox.a $(OUT)/obj/tools.a
$(OUT)/tests/fuzz/check_fuzz $(OUT)/tests/fuzz/recording_fuzz $(OUT)/tests/fuzz/protocol_fuzz: $(OUT)/obj/tools.a
$(filter $(OUT)/tests/cli/%,$(C_TESTS:%.c=$(OUT)/%)): $(OUT)/obj/tools.a

.SECONDEXPANSION:
$(OUT)/tests/%: $(OUT)/obj/tests/%.c.o $$(call helpers,tests/$$(*D)) $(OUT)/obj/tests/harness/filter.c.o $(OUT)/obj/library.a
	@mkdir -p $(@D)
	$(Q)$(LINK) -Wl,--as-needed,--start-group $(inputs) -Wl,--end-group -lcmocka $(sdl_LIBS) $(LIBS) -o $@
