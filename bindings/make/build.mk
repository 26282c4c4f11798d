# The libraries and programs.

objects = $(patsubst %,$(OUT)/obj/%.o,$(sort $(wildcard $(1))))

CORE := $(call objects,runtime/*/*.c)
BASE := $(call objects,runtime/base/*.c)
PLATFORM := $(call objects,bindings/platform/*.c)
LISTENER := $(call objects,bindings/debug/*.c)
# The part of the protocol that both of its ends need.
WIRE := $(call objects,bindings/debug/connection.c bindings/debug/wire.c)
READERS := $(call objects,bindings/levels/*.c bindings/levels/*/*.c $(call with,recast,bindings/levels/*/*.cpp))
LUA_LIBRARY := $(sort $(wildcard bindings/lua/lib/*.lua))
MODULE := $(call with,lua,$(call objects,bindings/lua/host/*.c))
LUA_BINDING := $(filter-out $(MODULE) $(if $(OWN_LUA),,$(OUT)/obj/bindings/lua/own/% $(OUT)/obj/bindings/lua/keep/%), \
    $(call objects,bindings/lua/*.c bindings/lua/*/*.c))
SCRIPTING := $(call with,lua,$(LUA_BINDING) $(OUT)/obj/embedded_lua.c.o $(OWN_LUA_OBJECTS))
LIBRARY := $(CORE) $(PLATFORM) $(LISTENER) $(READERS) $(SCRIPTING)
COMMAND := $(call with,lua,$(call objects,bindings/session/*.c bindings/cli/*.c bindings/cli/*/*.c) $(WIRE))
SANDBOX := $(call with,lua,$(call with,sdl,$(filter-out $(OUT)/obj/demo/embed/%,$(call objects,demo/*.c demo/*/*.c))))

LIBRARIES := $(addprefix $(OUT)/,libskulk-core.a libskulk.a libskulk.so)
PROGRAMS := $(if $(filter %/main.c.o,$(COMMAND)),$(OUT)/skulk) $(if $(filter %/main.c.o,$(SANDBOX)),$(OUT)/skulk-demo)
MISSING := $(filter-out $(WITH) $(WITHOUT),$(OPTIONAL))

all: $(LIBRARIES) $(PROGRAMS) $(if $(MODULE),$(OUT)/skulk.so)
	$(if $(MISSING),@echo "Built without what is not installed: $(MISSING). \`make run\` installs it.")

# Each of these files changes when its words do, and so rebuilds what depends on them.
remember = mkdir -p $(@D); echo '$(subst ','\'',$(1))' | cmp -s - $@ || echo '$(subst ','\'',$(1))' >$@
.PHONY: always
$(OUT)/obj/flags: always
	@$(call remember,$(CC) $(CFLAGS) $(CXX) $(CXXFLAGS) $(CPPFLAGS) $(LDFLAGS) $($(VARIANT)_FLAGS) $(WITH) $(OWN_LUA) $(LUA_RELEASE))
$(OUT)/obj/sources: always
	@$(call remember,$(LIBRARY) $(LUA_LIBRARY) $(MODULE) $(COMMAND) $(SANDBOX))

say = $(if $(V),,@echo "  $(1)")
inputs = $(filter %.o %.a,$^)
# `ld -r` and objcopy, below, need real code, so a distribution's -flto must not count.
PLAIN_CODE := -fPIC -fvisibility=hidden -fno-lto
CODE = $($(VARIANT)_FLAGS) $(PLAIN_CODE)

$(OUT)/obj/%.o: % $(OUT)/obj/flags | $(LUA_NAMES)
	$(call say,compile $<)
	@mkdir -p $(@D)
	$(Q)$(call compiler_for,$<) $(call flags_for,$<) $(CODE) -MMD -MP -c $< -o $@

$(OUT)/obj/embedded_lua.c: bindings/cmake/embed.sh $(LUA_LIBRARY) $(OUT)/obj/sources
	$(Q)sh $< $@ $(LUA_LIBRARY)

$(OUT)/obj/embedded_lua.c.o: $(OUT)/obj/embedded_lua.c $(OUT)/obj/flags
	$(Q)$(CC) $(CFLAGS) $(CODE) -c $< -o $@

# Each is one object with its hidden symbols made local, so that none can clash with a host's.
$(OUT)/libskulk-core.a: $(CORE)
$(OUT)/libskulk.a: $(LIBRARY)
$(OUT)/libskulk-core.a $(OUT)/libskulk.a: $(OUT)/obj/sources
	$(call say,archive $@)
	$(Q)$(LD) -r $(inputs) -o $(OUT)/obj/$(@F:.a=.o)
	$(Q)$(OBJCOPY) --remove-section=.group --localize-hidden --wildcard --keep-global-symbol='skulk_*' $(OUT)/obj/$(@F:.a=.o)
	$(Q)rm -f $@ && $(AR) rcs $@ $(OUT)/obj/$(@F:.a=.o)

EXPORTS := bindings/cmake/exports.map

$(OUT)/libskulk.so: $(LIBRARY) $(EXPORTS) $(OUT)/obj/sources
	$(call say,link $@)
	$(Q)$(LINK) -shared -Wl,-soname,$(SONAME),--version-script=$(EXPORTS),-Bsymbolic $(inputs) $(LIBS) -o $@
	$(Q)ln -sf $(@F) $(OUT)/$(SONAME)

# The module works on two Luas: on the host's for its handles and tables, and on Skulk's own for scripts. So it has
# the code that takes a host's state twice. Every release of Lua 5.4 has one binary interface, so the second copy
# is the same objects, with their calls renamed to the host's Lua and their own names made local.
HOST_SIDE := $(MODULE) $(call objects,$(addprefix bindings/lua/,common/*.c api/*.c engine/waiting.c guard/naming.c)) \
    $(filter-out %/open.c.o %/file.c.o,$(call objects,bindings/lua/scene/*.c))

$(OUT)/obj/host_side.o: $(HOST_SIDE) $(LUA_OUT)/stock-names $(OUT)/obj/sources
	$(Q)$(LD) -r $(inputs) -o $@
	$(Q)$(OBJCOPY) --remove-section=.group --keep-global-symbol=luaopen_skulk --redefine-syms=$(LUA_OUT)/stock-names $@

# Built against the system's Lua, the module runs scripts on the host's too.
$(OUT)/skulk.so: $(if $(OWN_LUA),$(OUT)/obj/host_side.o,$(MODULE)) $(LIBRARY) $(EXPORTS) $(OUT)/obj/sources
	$(call say,link $@)
	$(Q)$(LINK) -shared -Wl,--version-script=$(EXPORTS),-Bsymbolic,-z,nodelete $(inputs) $(READER_LIBS) $(SYSTEM_LIBS) -o $@

# Objects with their hidden symbols still in reach: the linker takes those that a program asks for.
$(OUT)/obj/library.a: $(LIBRARY)
$(OUT)/obj/base.a: $(BASE)
$(OUT)/obj/tools.a: $(filter-out %/main.c.o,$(COMMAND))
$(OUT)/obj/sandbox.a: $(filter-out %/main.c.o,$(SANDBOX))
$(OUT)/obj/%.a: $(OUT)/obj/sources
	$(Q)rm -f $@ && $(AR) qcsT $@ $(inputs)

# The programs link the library as any host does, so they cannot reach past its public headers. For arrays and
# errors they take a copy of their own from `base`.
$(OUT)/skulk: $(COMMAND) $(PLATFORM) $(OUT)/obj/embedded_lua.c.o $(OUT)/libskulk.a $(OUT)/obj/base.a
	$(call say,link $@)
	$(Q)$(LINK) $(inputs) $(LIBS) -o $@

$(OUT)/skulk-demo: $(SANDBOX) $(PLATFORM) $(OUT)/obj/tools.a $(OUT)/libskulk.a $(OUT)/obj/base.a
	$(call say,link $@)
	$(Q)$(LINK) $(inputs) $(sdl_LIBS) $(LIBS) -o $@

-include $(shell find $(OUT)/obj -name '*.d' 2>/dev/null)
