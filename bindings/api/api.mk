# The declarations for other languages. They are committed, so that building Skulk needs no generator.

API_PACKAGES := castxml lua5.4 lua-expat
API_LANGUAGES := $(sort $(wildcard bindings/api/languages/*.lua))

.PHONY: bindings check-bindings
bindings: ## Generate the declarations for LuaJIT, C# and JavaScript from the public headers
	@$(call need,$(API_PACKAGES))
	$(Q)lua5.4 bindings/api/generate.lua $(API_LANGUAGES)

check-bindings:
	@$(call need,$(API_PACKAGES))
	$(Q)lua5.4 bindings/api/generate.lua --check $(API_LANGUAGES)
	$(Q)lua5.4 tests/bindings/coverage.lua
