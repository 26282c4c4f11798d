# Longer or rarer runs, which CI leaves out: fuzzing, coverage, and other compilers.

# tests/fuzz/NAME_fuzz.c is a libFuzzer target, which starts from the files in tests/fuzz/seeds/NAME.
FUZZERS := $(patsubst tests/fuzz/%_fuzz.c,%,$(call chosen,tests/fuzz/*_fuzz.c))
FUZZ_SECONDS ?= 60
fuzz_FLAGS := $(asan_FLAGS) -fsanitize=fuzzer-no-link
coverage_FLAGS := -O0 --coverage -fprofile-update=atomic

.PHONY: fuzz coverage test-crowds test-editors test-repeat
fuzz: ## Run each fuzzer for FUZZ_SECONDS (60); T=tiled picks some
	@$(call need,$(TEST_PACKAGES) clang libclang-rt-dev)
	@$(fetch_lua)
	@$(MAKE) $(PARALLEL) VARIANT=fuzz CC=clang CXX=clang++ $(FUZZERS:%=build/fuzz/tests/fuzz/%_fuzz)
	@for name in $(FUZZERS); do \
	    mkdir -p build/fuzz/corpus/$$name; \
	    build/fuzz/tests/fuzz/$${name}_fuzz -max_total_time=$(FUZZ_SECONDS) -len_control=0 -timeout=60 -rss_limit_mb=3072 \
	        -artifact_prefix=build/fuzz/$$name- build/fuzz/corpus/$$name $$(ls -d tests/fuzz/seeds/$$name 2>/dev/null) \
	        2>build/fuzz/$$name.log || { tail -n 60 build/fuzz/$$name.log; exit 1; }; \
	    echo "$$name: $$(tail -n 1 build/fuzz/$$name.log)"; \
	done

# Tracing comparisons finds magic numbers. Geometry has none, and would spend half its time on that.
$(addprefix build/fuzz/obj/runtime/,geometry/% mesh/% path/% planner/%): private fuzz_FLAGS += -fno-sanitize-coverage=trace-cmp

$(OUT)/tests/fuzz/%_fuzz: private LDFLAGS += -fsanitize=fuzzer -fsanitize-link-c++-runtime

coverage: ## Measure which lines of runtime/ and bindings/ the tests run; fails under 90%
	@$(call need,$(TEST_PACKAGES) gcovr)
	@[ ! -d build/coverage ] || find build/coverage -name '*.gcda' -delete
	@$(MAKE) test VARIANTS=coverage
	$(Q)gcovr --root . --filter runtime/ --filter bindings/ --gcov-ignore-parse-errors --fail-under-line 90 \
	    --txt --html-details build/coverage/index.html build/coverage/obj

# Each is a compiler, and after the colon its flags. The last of each compiler has no vector code.
REPEAT_BUILDS := gcc:-O0 gcc:-O3,-march=native gcc:-O2,-fno-tree-vectorize clang:-O0 clang:-O3,-march=native clang:-O2,-fno-vectorize

SEEDS ?= 2000
test-crowds: ## Try SEEDS generated crowds of each kind, and shrink any that fails to a small scene
	@SKULK_CROWD_SEEDS=$(SEEDS) SKULK_CROWD_CAVES=10 SKULK_TEST_SECONDS=86400 \
	    $(MAKE) test T="crowd/promises crowd/caves" VARIANTS=plain

test-editors: ## Compare the readers with Tiled's own rasteriser, and with what Blender exports
	@$(call need,$(TEST_PACKAGES) tiled blender python3-numpy)
	@$(MAKE) $(PARALLEL) all
	@JOBS=$(JOBS) VARIANTS=plain bash tests/harness/run.sh $(wildcard tests/editors/*_check.lua)

test-repeat: ## Check the golden hashes with gcc and clang, at -O0 and -O3, with and without vector code
	@$(call need,$(TEST_PACKAGES) clang)
	@for build in $(REPEAT_BUILDS); do \
	    flags=$$(echo $${build#*:} | tr , ' '); \
	    $(MAKE) test T=repeat_test VARIANTS=$$(echo $$build | tr -dc a-zA-Z0-9) CC=$${build%:*} CFLAGS="$$flags" \
	        WITHOUT="expat cjson zlib zstd recast tinygltf sdl" || exit; \
	done
