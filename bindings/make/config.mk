# Compilers, flags, and which outside libraries this machine has.

VERSION := $(shell sed -n 's/.*define SKULK_VERSION "\(.*\)"/\1/p' runtime/include/skulk/types.h)
# Goes up only when a change breaks hosts that are already built.
SONAME := libskulk.so.0

VARIANT ?=
OUT := build$(if $(VARIANT),/$(VARIANT))
# The variants that only the tests use check their assertions.
ASSERTIONS := -DSKULK_ASSERTIONS
asan_FLAGS := $(ASSERTIONS) -O1 -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer
tsan_FLAGS := $(ASSERTIONS) -fsanitize=thread

CFLAGS ?= -O2 -g
CXXFLAGS ?= $(CFLAGS)
OBJCOPY ?= objcopy
PKG_CONFIG ?= pkg-config
JOBS ?= $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)
# For a make within a make: use every core, unless the user has chosen with -j.
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))
Q := $(if $(V),,@)

# Each of these is used if it is installed and not named in WITHOUT.
OPTIONAL := lua expat cjson zlib zstd recast tinygltf sdl
WITHOUT ?=
$(if $(filter-out $(OPTIONAL),$(WITHOUT)),$(error WITHOUT takes these names: $(OPTIONAL)))

LUA_PACKAGE ?= lua5.4
lua_PC := $(LUA_PACKAGE)
expat_PC := expat
cjson_PC := libcjson
zlib_PC := zlib
zstd_PC := libzstd
tinygltf_PC := tinygltf
sdl_PC := 'sdl2 >= 2.0.18' 'SDL2_ttf >= 2.0.18' stb

# Their headers count as the system's, so that our warnings are about our code.
define find_library
$(1)_LIBS := $$(shell $(PKG_CONFIG) --libs $($(1)_PC) 2>/dev/null)
$(1)_CFLAGS := $$(patsubst -I%,-isystem%,$$(filter-out -I/usr/include, \
    $$(shell $(PKG_CONFIG) --cflags $($(1)_PC) 2>/dev/null)))
endef
$(foreach name,$(filter-out recast $(WITHOUT),$(OPTIONAL)),$(eval $(call find_library,$(name))))

# SDL.h would pull in every vector intrinsic, which takes longer to compile than the sandbox itself.
sdl_CFLAGS += -DSDL_DISABLE_IMMINTRIN_H

# LuaRocks names the headers itself, and builds only the module, which links no Lua.
ifdef LUA_INCDIR
lua_CFLAGS := -isystem$(LUA_INCDIR)
lua_LIBS := $(or $(lua_LIBS),-llua)
endif

# Skulk builds a Lua of its own if it has the source: in a folder that the user names, in the source archive, or
# from `make deps`. OWN_LUA is then the folder of lua.h.
FETCHED_LUA := build/deps/lua
ifeq ($(SYSTEM_LUA)$(filter lua,$(WITHOUT)),)
LUA_FOLDER := $(or $(SKULK_LUA_SOURCE),$(wildcard deps/lua),$(FETCHED_LUA))
OWN_LUA := $(patsubst %/lstate.h,%,$(firstword $(wildcard $(LUA_FOLDER)/src/lstate.h $(LUA_FOLDER)/lstate.h)))
$(if $(and $(SKULK_LUA_SOURCE),$(if $(OWN_LUA),,missing)), \
    $(error SKULK_LUA_SOURCE is $(SKULK_LUA_SOURCE), which has no lstate.h; expected the folder of Lua's source))
endif

STOCK_LUA_CFLAGS := $(lua_CFLAGS)
STOCK_LUA_LIBS := $(lua_LIBS)

ifdef OWN_LUA
LUA_RELEASE := $(shell sed -nE 's/^.define LUA_VERSION_(MAJOR|MINOR|RELEASE)(_N)?[[:space:]]+"?([0-9]+)"?.*/\3/p' \
    $(OWN_LUA)/lua.h | paste -sd . -)
$(if $(filter 5.4.4 5.4.5 5.4.6 5.4.7 5.4.8,$(LUA_RELEASE)),, \
    $(error $(OWN_LUA) holds Lua $(LUA_RELEASE); expected 5.4.4 to 5.4.8))

# The tests' ASan build takes the plain build's Lua, which keeps it quick. SANITIZE_LUA=1 checks Lua's insides too.
SHARES_LUA := $(if $(SANITIZE_LUA),,$(filter asan,$(VARIANT)))
LUA_OUT := $(if $(SHARES_LUA),build,$(OUT))/obj/lua
LUA_NAMES := $(LUA_OUT)/skulk_lua_names.h
lua_CFLAGS := -DSKULK_OWN_LUA -isystem$(OWN_LUA) -I$(LUA_OUT) -Ibindings -DLUA_USER_H='"lua/own/settings.h"'
lua_LIBS :=
endif

# Debian's Recast has no pkg-config file.
RECAST_INCLUDE ?= /usr/include/recastnavigation
ifneq ($(and $(if $(filter recast,$(WITHOUT)),,wanted),$(wildcard $(RECAST_INCLUDE)/Recast.h),$(shell command -v $(CXX))),)
recast_LIBS := -lRecast -lstdc++
recast_CFLAGS := -isystem$(RECAST_INCLUDE)
endif

# A glTF scene is of no use without Recast, and both need a C++ compiler.
tinygltf_LIBS := $(if $(recast_LIBS),$(tinygltf_LIBS))

WITH := $(foreach name,$(OPTIONAL),$(if $($(name)_LIBS)$(if $(OWN_LUA),$(filter lua,$(name))),$(name)))
with = $(if $(filter $(1),$(WITH)),$(2))

READER_LIBS := $(strip $(expat_LIBS) $(cjson_LIBS) $(zlib_LIBS) $(zstd_LIBS) $(tinygltf_LIBS) $(recast_LIBS))
SYSTEM_LIBS := -lm -pthread
LIBS := $(strip $(lua_LIBS) $(READER_LIBS) $(SYSTEM_LIBS))

# gcc's plain -Wshadow also flags a variable that is named after its type.
SHADOW := $(if $(findstring clang,$(shell $(CC) --version 2>/dev/null)),-Wshadow,-Wshadow=local)
WARNINGS := -Wall -Wextra -Wconversion $(SHADOW) -Wvla
PUBLIC := $(addprefix -I,runtime/include $(wildcard bindings/*/include))
FEATURES := $(addprefix -DSKULK_WITH_,$(shell echo $(WITH) | tr a-z A-Z))
OUTSIDE := $(foreach name,$(filter-out sdl,$(WITH)),$($(name)_CFLAGS))

# What a file may include, by its top folder.
runtime_FLAGS := -Iruntime/include -Iruntime $(WARNINGS) -Wpedantic
bindings_FLAGS := $(PUBLIC) -Iruntime -Ibindings $(FEATURES) $(OUTSIDE) $(WARNINGS) -Wpedantic
demo_FLAGS := $(bindings_FLAGS) -Idemo $(sdl_CFLAGS)
tests_FLAGS := $(PUBLIC) -Iruntime -Ibindings -Idemo -Itests -D_XOPEN_SOURCE=700 $(FEATURES) $(OUTSIDE) \
    $(sdl_CFLAGS) -Wall

EXACT := $(shell sed -n 's/^gnu //p' bindings/cmake/exact-flags.txt)
flags_for = $(if $(filter %.cpp,$(1)),-std=c++17,-std=c11) $(EXACT) \
    $($(firstword $(subst /, ,$(1)))_FLAGS) $(CPPFLAGS)
# gcc gives some of C++'s statics a binding that objcopy cannot make local.
NO_UNIQUE := $(if $(findstring clang,$(shell $(CXX) --version 2>/dev/null)),,-fno-gnu-unique)
compiler_for = $(if $(filter %.cpp,$(1)),$(CXX) $(CXXFLAGS) $(NO_UNIQUE),$(CC) $(CFLAGS))
# Linking with fast maths would flush tiny numbers to zero in the whole of a host's process.
LINK = $(CC) $(filter-out -ffast-math -funsafe-math-optimizations -Ofast,$(CFLAGS)) $($(VARIANT)_FLAGS) $(LDFLAGS)
