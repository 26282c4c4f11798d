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
OPTIONAL := lua expat cjson zlib zstd recast sdl
WITHOUT ?=
$(if $(filter-out $(OPTIONAL),$(WITHOUT)),$(error WITHOUT takes these names: $(OPTIONAL)))

LUA_PACKAGE ?= lua5.4
lua_PC := $(LUA_PACKAGE)
expat_PC := expat
cjson_PC := libcjson
zlib_PC := zlib
zstd_PC := libzstd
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

# Debian's Recast has no pkg-config file.
RECAST_INCLUDE ?= /usr/include/recastnavigation
ifneq ($(and $(if $(filter recast,$(WITHOUT)),,wanted),$(wildcard $(RECAST_INCLUDE)/Recast.h),$(shell command -v $(CXX))),)
recast_LIBS := -lRecast -lstdc++
recast_CFLAGS := -isystem$(RECAST_INCLUDE)
endif

WITH := $(foreach name,$(OPTIONAL),$(if $($(name)_LIBS),$(name)))
with = $(if $(filter $(1),$(WITH)),$(2))

READER_LIBS := $(strip $(expat_LIBS) $(cjson_LIBS) $(zlib_LIBS) $(zstd_LIBS) $(recast_LIBS))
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

# Runs repeat to the bit only if the compiler never fuses a multiply with an add, whatever CFLAGS asks for.
# Given a processor that can, gcc 12's straight-line vectoriser does so in spite of -ffp-contract=off.
EXACT := -fno-fast-math -ffp-contract=off -fno-tree-slp-vectorize -fno-math-errno
flags_for = $(if $(filter %.cpp,$(1)),-std=c++17,-std=c11) $(EXACT) \
    $($(firstword $(subst /, ,$(1)))_FLAGS) $(CPPFLAGS)
compiler_for = $(if $(filter %.cpp,$(1)),$(CXX) $(CXXFLAGS),$(CC) $(CFLAGS))
# Linking with fast maths would flush tiny numbers to zero in the whole of a host's process.
LINK = $(CC) $(filter-out -ffast-math -funsafe-math-optimizations -Ofast,$(CFLAGS)) $($(VARIANT)_FLAGS) $(LDFLAGS)
