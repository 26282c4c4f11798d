# Skulk's own Lua: fetching its source, and compiling it under a prefix. config.mk decides whether it is used.

.PHONY: deps
deps: ## Fetch what the build needs, and build nothing
	@$(call need,$(BUILD_PACKAGES))
	@$(fetch_lua)

fetch_lua = $(if $(or $(SYSTEM_LUA),$(filter lua,$(WITHOUT)),$(SKULK_LUA_SOURCE),$(wildcard deps/lua)),true, \
    sh bindings/make/fetch-lua.sh $(FETCHED_LUA))

ifdef OWN_LUA

# Scripts get no `package` library, so the library needs no loader of shared objects.
LUA_UNUSED := lua luac onelua ltests linit loadlib
LUA_FILES := $(filter-out $(LUA_UNUSED),$(basename $(notdir $(sort $(wildcard $(OWN_LUA)/*.c)))))
OWN_LUA_OBJECTS := $(LUA_FILES:%=$(LUA_OUT)/%.o)
LUA_HEADERS := $(sort $(wildcard $(OWN_LUA)/*.h))

LUA_COMPILE = $(CC) $(CFLAGS) -std=c11 $(EXACT) -Iruntime/include $(lua_CFLAGS) $(if $(SHARES_LUA),$(PLAIN_CODE),$(CODE))

$(LUA_OUT)/flags: always
	@$(call remember,$(LUA_COMPILE) $(shell cat $(LUA_HEADERS) | cksum))

$(LUA_OUT)/%.o: $(OWN_LUA)/%.c $(LUA_NAMES) bindings/lua/own/settings.h
	$(call say,compile $<)
	$(Q)$(LUA_COMPILE) -c $< -o $@

# Each of these prints the names that Lua's headers declare in one way.
LUA_API_NAMES := sed -nE 's/^LUA(LIB|MOD)?_API[^(]*\((lua[A-Za-z0-9_]+)\).*/\2/p' $(LUA_HEADERS)
LUA_INNER_NAMES := sed -nE -e 's/^LUAI_FUNC[^(]*[ *]\(?(lua[A-Za-z0-9_]+)\)? *\(.*/\1/p' \
    -e 's/^(LUAI_DDEC|extern).*[ *](lua[A-Za-z0-9_]+)\[.*/\2/p' $(LUA_HEADERS)

$(LUA_NAMES): $(LUA_OUT)/flags bindings/make/lua.mk
	$(Q)($(LUA_API_NAMES); $(LUA_INNER_NAMES)) | LC_ALL=C sort -u | sed 's/.*/#define & skulk_&/' >$@

# A module for scripts is compiled against these: Lua's public headers, with the prefix in their luaconf.h.
MODULE_HEADERS := $(addprefix $(OWN_LUA)/,lua.h lauxlib.h lualib.h) $(LUA_OUT)/public/luaconf.h

$(LUA_OUT)/public/luaconf.h: $(OWN_LUA)/luaconf.h $(LUA_NAMES)
	$(Q)mkdir -p $(@D) && cat $^ >$@

# For objcopy, to turn the prefixed API back into a stock interpreter's.
$(LUA_OUT)/stock-names: $(LUA_OUT)/flags bindings/make/lua.mk
	$(Q)$(LUA_API_NAMES) | LC_ALL=C sort -u | sed 's/.*/skulk_& &/' >$@

endif
