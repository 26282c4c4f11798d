# The tests of `skulk dap` by an editor's own client, and the checks of the JavaScript. They need Node, so
# `make test` leaves them out.

DAP_MODULES := build/dap/node_modules
DAP_NODE := NODE_PATH=$(CURDIR)/$(DAP_MODULES) SKULK_BUILD=$(OUT) $(if $(OWN_LUA),,SKULK_SYSTEM_LUA=1)

.PHONY: test-dap
test-dap: ## Drive `skulk dap` with VS Code's test client, and lint and type-check the JavaScript; needs npm
	@$(call need,$(BENCH_PACKAGES))
	@command -v npm >/dev/null || $(call need,nodejs npm)
	@$(fetch_lua)
	@$(MAKE) $(PARALLEL) all $(OUT)/tests/lua5.4 build/dap/installed
	$(Q)$(DAP_NODE) $(DAP_MODULES)/.bin/eslint --config tests/dap/eslint.config.js tests/dap bindings/vscode
	$(Q)$(DAP_MODULES)/.bin/tsc --project tests/dap
	$(Q)$(DAP_NODE) timeout 300 node --test --test-reporter=spec $(call chosen,tests/dap/*_test.js)

build/dap/installed: tests/dap/package.json
	$(Q)install -D -m 644 $< $(@D)/package.json
	$(Q)npm install --prefix $(@D) --no-package-lock --no-audit --no-fund --ignore-scripts
	@touch $@
