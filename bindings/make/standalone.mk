# Builds that go through CMake, since they compile the readers' libraries from source.

CMAKE ?= cmake
CMAKE_PACKAGES := cmake ninja-build gcc g++ libc6-dev patch xz-utils bzip2
# Where the sources come from: apt, or release for the archives of bindings/cmake/releases.txt.
FETCH_FROM ?= $(if $(wildcard /usr/bin/apt-get),apt,release)

# Configures the folder $(1) with the options $(2), and builds the targets $(3), or all.
cmake_build = $(CMAKE) -S bindings/cmake -B $(1) $(if $(shell command -v ninja),-G Ninja) --log-level=WARNING -DSKULK_USE_INSTALLED=OFF \
    -DSKULK_FETCH_FROM=$(FETCH_FROM) -DSKULK_FETCH_FOLDER="$(CURDIR)/build/deps" -DSKULK_LUA_SOURCE="$(abspath $(SKULK_LUA_SOURCE))" $(2) && \
    cmake --build $(1) --parallel $(JOBS) $(if $(strip $(3)),--target $(3))

STANDALONE := build/standalone
STANDALONE_FILE := $(if $(filter Darwin,$(shell uname)),libskulk.dylib,$(SONAME))

.PHONY: standalone
standalone: ## Build one shared library that needs nothing else, in a folder for LÖVE: build/standalone/skulk
	@$(call need,$(CMAKE_PACKAGES))
	@$(call cmake_build,$(STANDALONE)/cmake,-DSKULK_BUILD_TESTS=OFF $(CMAKE_OPTIONS),skulk-shared)
	$(Q)rm -rf $(STANDALONE)/skulk && cp -R bindings/luajit/skulk $(STANDALONE)/skulk
	$(Q)cp -L $(STANDALONE)/cmake/$(STANDALONE_FILE) $(STANDALONE)/skulk
	@echo "Copy the folder $(STANDALONE)/skulk into your game."
