# Debian's packages, by what needs them. `run`, `test` and the checks install them; plain `make` never does.

BUILD_PACKAGES := gcc g++ libc6-dev binutils pkg-config liblua5.4-dev libexpat1-dev libcjson-dev zlib1g-dev \
    libzstd-dev librecast-dev libsdl2-dev libsdl2-ttf-dev libstb-dev fonts-inter
TOOL_TEST_PACKAGES := xdotool graphviz jq libxml2-utils groff-base libgl1 libgl1-mesa-dri
TEST_PACKAGES := $(BUILD_PACKAGES) $(TOOL_TEST_PACKAGES) libcmocka-dev lua5.4 lua-busted locales xvfb xauth
CHECK_PACKAGES := $(TEST_PACKAGES) clang-format clang-tidy lua-check

need = sh bindings/make/need.sh $(1)
