# Debian's packages, by what needs them. `run`, `test` and the checks install them; plain `make` never does.

BUILD_PACKAGES := gcc g++ libc6-dev binutils pkg-config patch xz-utils liblua5.4-dev libexpat1-dev libcjson-dev zlib1g-dev \
    libzstd-dev librecast-dev libtinygltf-dev libsdl2-dev libsdl2-ttf-dev libstb-dev fonts-inter
BENCH_PACKAGES := $(BUILD_PACKAGES) libcmocka-dev lua5.4
TOOL_TEST_PACKAGES := xdotool graphviz jq libxml2-utils groff-base libgl1 libgl1-mesa-dri
HOST_TEST_PACKAGES := git cmake bzip2 clang luarocks luajit libluajit-5.1-dev love libbox2d-dev libjemalloc2 zip
TEST_PACKAGES := $(BENCH_PACKAGES) $(TOOL_TEST_PACKAGES) $(HOST_TEST_PACKAGES) lua-busted locales xvfb xauth
CHECK_PACKAGES := $(TEST_PACKAGES) clang-format clang-tidy lua-check

need = sh bindings/make/need.sh $(1)
