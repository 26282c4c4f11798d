# The package for JavaScript, the playground, and their checks. All that they install or build is in build/js.

JS := build/js
JS_PACKAGES := $(CMAKE_PACKAGES) emscripten $(if $(shell command -v npm),,npm)
JS_TOOLS := $(JS)/node_modules/.bin
NPM_ARCHIVE := build/skulk-$(VERSION).tgz
PLAYGROUND := build/playground/index.html
PORT ?= 8080

JS_FOLDERS := bindings/js demo/playground tests/js tests/playground
JS_SOURCES := $(wildcard bindings/js/src/*.ts)

.PHONY: npm playground film test-js check-js format-js js-tests js-wasm
npm: ## Pack the package for JavaScript, as build/skulk-VERSION.tgz
	@$(call need,$(JS_PACKAGES))
	@$(MAKE) $(PARALLEL) $(NPM_ARCHIVE)
	@echo "Install it with: npm install $(abspath $(NPM_ARCHIVE))"

playground: ## Build the playground, and serve it on loopback at PORT (8080)
	@$(call need,$(JS_PACKAGES))
	@$(MAKE) $(PARALLEL) $(PLAYGROUND)
	$(Q)node demo/playground/serve.js $(PLAYGROUND) $(PORT)

film: ## Film an edit in the playground, as the README's moving picture
	@$(call need,$(JS_PACKAGES) chromium graphicsmagick gifsicle)
	@$(MAKE) $(PARALLEL) $(PLAYGROUND)
	$(Q)rm -rf $(JS)/film && node demo/playground/film.js $(PLAYGROUND) $(JS)/film
	$(Q)gm convert $(JS)/film/*.png +dither $(JS)/film/all.gif
	$(Q)gifsicle --optimize=3 --colors 128 --delay 10 --loopcount $(JS)/film/all.gif --output docs/edit.gif

test-js: ## Check and test the package for JavaScript and the playground; T=words picks test files
	@$(call need,$(JS_PACKAGES) $(BENCH_PACKAGES) chromium lua-dkjson)
	@$(fetch_lua)
	@$(MAKE) $(PARALLEL) $(NPM_ARCHIVE) $(PLAYGROUND) $(OUT)/libskulk.so $(OUT)/skulk.so $(OUT)/skulk $(if $(T),,check-js)
	@$(MAKE) js-tests

JS_TESTS = $(foreach file,$(wildcard tests/js/*.test.js tests/playground/*.test.js), \
    $(if $(T),$(if $(strip $(foreach word,$(T),$(findstring $(word),$(file)))),$(file)),$(file)))
js-tests:
	$(if $(strip $(JS_TESTS)),,$(error T="$(T)" picks no test))
	$(Q)SKULK_BUILD=$(OUT) node --expose-gc --test --test-reporter=spec --test-concurrency=$(JOBS) $(JS_TESTS)

PRETTIER := $(JS_TOOLS)/prettier --config bindings/js/tools/prettier.json --log-level warn $(JS_FOLDERS) \
    '!bindings/js/src/api.ts' '!**/package-lock.json'
check-js: $(JS)/package/package.json
	$(Q)$(PRETTIER) --check
	$(Q)$(JS_TOOLS)/tsc --project demo/playground
	$(Q)$(JS_TOOLS)/eslint --config bindings/js/tools/eslint.config.js $(JS_FOLDERS) bindings/vscode

format-js: $(JS)/installed ## Format the JavaScript and TypeScript
	$(Q)$(PRETTIER) --write

# The tools. A link in each folder lets Node, tsc and editors find them, and find the package under its name.
$(JS)/installed: bindings/js/tools/package.json bindings/js/tools/package-lock.json
	$(call say,install the tools for JavaScript)
	@printf 'v20.19\n%s\n' "$$(node --version)" | sort -CV || { echo "The tools need Node 20.19 or later." >&2; exit 1; }
	$(Q)mkdir -p $(JS) && cp $^ $(JS) && cd $(JS) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null
	$(Q)ln -sfn ../package $(JS)/node_modules/skulk
	$(Q)for folder in $(JS_FOLDERS); do ln -sfn ../../$(JS)/node_modules $$folder/node_modules || exit; done
	@touch $@

# The module keeps only the calls that the package makes.
$(JS)/exports.txt: always
	@mkdir -p $(@D)
	@(cat $(JS_SOURCES) | grep -o 'api\.skulk_[a-z_]*' | sed 's/^api\./_/'; printf '_%s\n' calloc free) | sort -u >$@.new
	@cmp -s $@.new $@ || mv $@.new $@

QUIETLY := >$(JS)/wasm.log 2>&1 || { cat $(JS)/wasm.log; exit 1; }

# CMake knows when they are out of date.
$(JS)/wasm/skulk.wasm $(JS)/wasm/baker.wasm: js-wasm ;
js-wasm: $(JS)/exports.txt
	$(call say,build the WebAssembly)
	$(Q)[ -f $(JS)/wasm/build.ninja ] || emcmake cmake -S bindings/js/wasm -B $(JS)/wasm -G Ninja --log-level=WARNING \
	    -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS= -DCMAKE_CXX_FLAGS= -DEXPORTS="$(abspath $<)" -DSKULK_USE_INSTALLED=OFF \
	    -DSKULK_FETCH_FROM=$(FETCH_FROM) -DSKULK_FETCH_FOLDER="$(CURDIR)/build/deps" \
	    -DSKULK_LUA_SOURCE="$(abspath $(SKULK_LUA_SOURCE))" $(CMAKE_OPTIONS) $(QUIETLY)
	$(Q)ninja -C $(JS)/wasm -j$(JOBS) $(QUIETLY)

$(JS)/package/package.json: $(JS)/installed $(JS)/wasm/skulk.wasm $(JS)/wasm/baker.wasm $(JS_SOURCES) docs/javascript.md \
    $(wildcard bindings/js/*.json bindings/js/tools/*.js scripts/*.lua scripts/*/*)
	$(call say,assemble $(@D))
	$(Q)rm -rf $(@D) && $(JS_TOOLS)/tsc --project bindings/js
	$(Q)node bindings/js/tools/assemble.js $(VERSION)

$(NPM_ARCHIVE): $(JS)/package/package.json
	$(call say,pack $@)
	$(Q)npm pack ./$(<D) --pack-destination $(@D) --loglevel=error >/dev/null

$(PLAYGROUND): $(JS)/package/package.json $(wildcard demo/playground/*.* demo/playground/src/*)
	$(call say,build $@)
	$(Q)node demo/playground/build.js $@
