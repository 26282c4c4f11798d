# The package for C#. It needs .NET's SDK 8 or later, and with 8 or 9 it needs nothing from nuget.org.

DOTNET_OUT := $(CURDIR)/build/dotnet
CONDA_DOTNET := $(CURDIR)/build/tools-dotnet/lib/dotnet
NUGET := build/Skulk.$(VERSION).nupkg

# Debian has no SDK, and conda-forge does.
need_dotnet = command -v dotnet >/dev/null || \
    if command -v micromamba >/dev/null; then \
        echo "Installing with micromamba, into build/tools-dotnet: dotnet-sdk"; \
        micromamba create --quiet --yes --prefix "$(CURDIR)/build/tools-dotnet" --override-channels -c conda-forge dotnet-sdk=8; \
    else echo "This needs .NET's SDK, or micromamba to install it with." >&2; exit 1; fi

DOTNET_TARGETS := nuget test-dotnet format-dotnet bench
$(DOTNET_TARGETS): export PATH := $(PATH):$(CONDA_DOTNET)
$(DOTNET_TARGETS): export DOTNET_CLI_HOME := $(DOTNET_OUT)/home
$(DOTNET_TARGETS): export DOTNET_CLI_TELEMETRY_OPTOUT := 1
$(DOTNET_TARGETS): export DOTNET_NOLOGO := 1
$(DOTNET_TARGETS): export DOTNET_GENERATE_ASPNET_CERTIFICATE := 0
$(DOTNET_TARGETS): export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE := 1
# The SDK then needs no ICU, and leaves no server running.
$(DOTNET_TARGETS): export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT := 1
$(DOTNET_TARGETS): export MSBUILDDISABLENODEREUSE := 1
$(DOTNET_TARGETS): export UseSharedCompilation := false

.PHONY: nuget test-dotnet format-dotnet
nuget: standalone ## Pack the library for C#, with its native libraries, as build/Skulk.VERSION.nupkg
	@$(need_dotnet)
	$(Q)sh bindings/dotnet/gather-libraries.sh "$(DOTNET_OUT)/runtimes" $(STANDALONE)/cmake/$(STANDALONE_FILE) $(LIBRARIES_FOR)
	$(Q)rm -f $(NUGET)
	$(Q)dotnet pack bindings/dotnet --verbosity quiet $(DOTNET_FLAGS) --artifacts-path "$(DOTNET_OUT)" --output build \
	    -p:Version=$(VERSION) -p:NativeLibraries="$(DOTNET_OUT)/runtimes"
	@echo "Packed $(NUGET)."

format_dotnet = dotnet format whitespace --folder . --include bindings/dotnet/ tests/dotnet/ --exclude build/

format-dotnet: ## Format the C#
	@$(need_dotnet)
	$(Q)$(format_dotnet)

test-dotnet: DOTNET_FLAGS := -warnaserror
test-dotnet: nuget ## Check the C#, install its package outside the checkout, and test it there
	@$(call need,$(BENCH_PACKAGES) lua-dkjson)
	@$(fetch_lua)
	@$(MAKE) $(PARALLEL) $(OUT)/libskulk.so $(OUT)/skulk.so
	$(Q)$(format_dotnet) --verify-no-changes
	$(Q)SKULK_BUILD=$(OUT) sh tests/dotnet/run.sh $(NUGET)
