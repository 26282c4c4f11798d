# Other platforms. Each target builds Skulk through CMake, with every dependency from its source, and runs what
# this machine can. T=words picks tests.

.PHONY: test-windows test-msvc test-arm64 test-macos test-web test-workflow

CROSS_PACKAGES := $(CMAKE_PACKAGES) llvm
CROSS_CFLAGS ?= -O1 -DSKULK_ASSERTIONS
CHECK_NAMES := sh tests/harness/names.sh

# Builds the targets $(3), or all, in build/$(1), with the further options $(2).
cross_build = $(call cmake_build,build/$(1),-DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS='$(CROSS_CFLAGS)' \
    -DCMAKE_CXX_FLAGS='$(CROSS_CFLAGS)' -DSKULK_BUILD_SANDBOX=OFF -DSKULK_TESTS='$(or $(subst $(space),|,$(strip $(T))),.)' \
    --no-warn-unused-cli $(2) $(CMAKE_OPTIONS),$(3))
cross_test = cd build/$(1) && ctest --output-on-failure --no-tests=error -j$(JOBS)

# Gives a program from conda-forge, for which Debian has no package.
from_conda = command -v $(1) >/dev/null || [ -x build/tools-$(1)/bin/$(1) ] || \
    micromamba create --quiet --yes --prefix "$(CURDIR)/build/tools-$(1)" --override-channels -c conda-forge $(1)

# Wine's folder is made first, since two tests that both start to make it leave it broken.
test-windows: export WINEPREFIX := $(CURDIR)/build/wine
test-windows: export WINEDEBUG := -all
test-windows: export LC_ALL := C.UTF-8
test-windows: ## Build for Windows with mingw-w64, and run the tests under Wine
	@$(call need,$(CROSS_PACKAGES) g++-mingw-w64-x86-64-win32 wine wine64)
	@$(call cross_build,windows,-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_CROSSCOMPILING_EMULATOR=wine \
	    -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++)
	@$(CHECK_NAMES) build/windows/libskulk.a build/windows/libskulk-core.a build/windows/skulk.dll
	@[ -d "$(WINEPREFIX)" ] || { wineboot --init && wineserver --wait; }
	@$(call cross_test,windows)

# Wine's headers stand in for Microsoft's. They have no C++, so Recast and tinygltf are left out. The flags offer
# the compiler every chance to fuse.
WINE_HEADERS := /usr/include/wine/wine
CLANG_CL = $(firstword $(wildcard /usr/bin/clang-cl /usr/bin/clang-cl-*))
# Wine's signal.h lacks this type.
test-msvc: export CL := -Dsig_atomic_t=int
test-msvc: CROSS_CFLAGS := /O1 /arch:AVX2 /fp:fast -imsvc$(WINE_HEADERS)/msvcrt -imsvc$(WINE_HEADERS)/windows \
    -Werror=gnu -Werror=implicit-function-declaration -Wno-overriding-t-option
test-msvc: ## Compile in MSVC's dialect with clang-cl, and check that no arithmetic is fused
	@$(call need,$(CROSS_PACKAGES) clang-tools lld libwine-dev)
	@$(call cross_build,msvc,-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=$(CLANG_CL) -DCMAKE_AR=$$(command -v llvm-lib || ls /usr/bin/llvm-lib-*) \
	    -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY -DSKULK_WITH_RECAST=OFF -DSKULK_BUILD_TESTS=OFF, \
	    skulk skulk-core skulk_tools skulk_tool_base)
	@$(CHECK_NAMES) build/msvc/skulk-static.lib build/msvc/skulk-core.lib
	@$(call check_unfused,build/msvc/skulk-static.lib build/msvc/skulk_tools.lib,vmulsd,vfn?m(add|sub))

# Fails unless the code of the files $(1) has the instruction $(2), and none that matches $(3).
check_unfused = llvm-objdump -d --no-show-raw-insn $(1) | awk '$$2 ~ /^$(2)/ { plain++ } $$2 ~ /^$(3)/ { fused++ } \
    END { printf "%d multiplies, %d of them fused.\n", plain + fused, fused; exit fused || !plain }'

test-arm64: export QEMU_LD_PREFIX := /usr/aarch64-linux-gnu
test-arm64: ## Build for Linux on ARM64, and run the tests under QEMU
	@$(call need,$(CROSS_PACKAGES) g++-aarch64-linux-gnu qemu-user)
	@$(call cross_build,arm64,-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64 \
	    -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++)
	@$(CHECK_NAMES) build/arm64/libskulk.a build/arm64/libskulk.so
	@$(call check_unfused,build/arm64/skulk.o,fmul,f(n?m(add|sub)|ml[as]))
	@$(call cross_test,arm64)

MAC_PROCESSORS ?= aarch64 x86_64
test-macos: export PATH := $(PATH):$(CURDIR)/build/tools-zig/bin
test-macos: export ZIG_GLOBAL_CACHE_DIR := $(CURDIR)/build/zig-cache
test-macos: export ZIG_LOCAL_CACHE_DIR := $(CURDIR)/build/zig-cache
test-macos: ## Compile and link for macOS on both processors, with zig cc
	@$(call need,$(CROSS_PACKAGES))
	@$(call from_conda,zig)
	@for processor in $(MAC_PROCESSORS); do \
	    export CC="zig cc -target $$processor-macos -fno-sanitize=all" CXX="zig c++ -target $$processor-macos -fno-sanitize=all"; \
	    $(call cross_build,macos-$$processor,-DCMAKE_SYSTEM_NAME=Darwin -DCMAKE_SYSTEM_PROCESSOR=$$processor \
	        -DCMAKE_AR=$$(command -v llvm-ar) -DCMAKE_RANLIB=$$(command -v llvm-ranlib) \
	        -DCMAKE_INSTALL_NAME_TOOL=$$(ls /usr/bin/llvm-install-name-tool* | head -n 1) -DSKULK_BUILD_TESTS=OFF) && \
	    $(CHECK_NAMES) build/macos-$$processor/libskulk.a build/macos-$$processor/libskulk.dylib || exit; \
	done
	@$(if $(filter aarch64,$(MAC_PROCESSORS)),$(call check_unfused,build/macos-aarch64/libskulk.a,fmul,f(n?m(add|sub)|ml[as])))

test-web: export NODE_PATH := /usr/share/nodejs
test-web: CMAKE := emcmake cmake
test-web: ## Build for WebAssembly with Emscripten, and run the tests under Node
	@$(call need,$(CROSS_PACKAGES) emscripten)
	@$(call cross_build,web,-DCMAKE_CROSSCOMPILING_EMULATOR=node)
	@$(CHECK_NAMES) build/web/libskulk.a
	@$(call cross_test,web)

test-workflow: export PATH := $(PATH):$(CURDIR)/build/tools-actionlint/bin
test-workflow: ## Check the GitHub Actions workflow with actionlint
	@$(call from_conda,actionlint)
	actionlint .github/workflows/*.yml
