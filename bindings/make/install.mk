# Installing, and the source archive.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
LUA_CMODDIR ?= $(LIBDIR)/lua/5.4
LUAJIT_MODDIR ?= $(DATADIR)/lua/5.1

MANUAL_PAGES := $(wildcard bindings/cli/*.1)
empty :=
space := $(empty) $(empty)
comma := ,
hash := \#
# A folder's name goes through the shell's quotes and sed to pkg-config, which wants a backslash before a space,
# an apostrophe or a hash.
for_pc = $(subst |,\|,$(subst &,\&,$(subst $(hash),\\$(hash),$(subst ',\\'\'',$(subst $(empty) ,\\ ,$(1))))))
# Outside /usr the loader does not know the folder, so a host that is built through pkg-config remembers it.
RPATH ?= $(if $(filter /usr,$(PREFIX)),,-Wl$(comma)-rpath$(comma)$${libdir})

# Copies a template of bindings/cmake into a folder, with its @NAMES@ filled in.
fill_in = sed -e 's|@PREFIX@|$(call for_pc,$(PREFIX))|; s|@LIBDIR@|$(call for_pc,$(LIBDIR))|' \
    -e 's|@INCLUDEDIR@|$(call for_pc,$(INCLUDEDIR))|; s|@RPATH@|$(RPATH)|; s|@LIBS@|$(LIBS)|' \
    -e 's|@VERSION@|$(VERSION)|; s|@SONAME@|$(SONAME)|; s|@LUA_PACKAGE@|$(if $(OWN_LUA),,$(LUA_PACKAGE))|' \
    -e "s|@LIB_TO_INCLUDE@|$$(realpath -ms --relative-to="$(LIBDIR)" "$(INCLUDEDIR)")|" \
    bindings/cmake/$(1).in | install -Dm644 /dev/stdin "$(DESTDIR)$(2)/$(1)"
put = $(if $(strip $(2)),install -Dm$(1) -t "$(DESTDIR)$(3)" $(2))
put_tree = $(if $(wildcard $(1)),cd $(1) && find . -type f -exec install -Dm644 {} "$(DESTDIR)$(2)/{}" \;)

.PHONY: install install-module check-prefix uninstall dist archive
check-prefix:
	@case "$(PREFIX)" in /*) ;; *) echo "PREFIX must start with /, and is $(PREFIX)" >&2; exit 1 ;; esac

install: check-prefix all $(MODULE_HEADERS) $(if $(MODULE),install-module) ## Install under PREFIX (/usr/local), and DESTDIR if that is set
	$(Q)$(call put,644,$(wildcard runtime/include/skulk/*.h bindings/levels/include/skulk/*.h \
	    bindings/debug/include/skulk/*.h $(call with,lua,bindings/lua/include/skulk/*.h)),$(INCLUDEDIR)/skulk)
	$(Q)$(call put,644,$(OUT)/libskulk.a $(OUT)/libskulk-core.a,$(LIBDIR))
	$(Q)install -m755 $(OUT)/libskulk.so "$(DESTDIR)$(LIBDIR)/libskulk.so.$(VERSION)"
	$(Q)ln -sf libskulk.so.$(VERSION) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	$(Q)ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libskulk.so"
	$(Q)$(call fill_in,skulk.pc,$(LIBDIR)/pkgconfig)
	$(Q)$(call fill_in,skulk-static.pc,$(LIBDIR)/pkgconfig)
	$(Q)$(call fill_in,skulk-core.pc,$(LIBDIR)/pkgconfig)
	$(Q)$(call with,lua,$(call fill_in,skulk-lua.pc,$(LIBDIR)/pkgconfig))
	$(Q)$(call put,644,$(MODULE_HEADERS),$(INCLUDEDIR)/skulk/lua)
	$(Q)$(call fill_in,skulk-config.cmake,$(LIBDIR)/cmake/skulk)
	$(Q)$(call fill_in,skulk-config-version.cmake,$(LIBDIR)/cmake/skulk)
	$(Q)$(call put,755,$(PROGRAMS),$(BINDIR))
	$(Q)$(call put,644,$(MANUAL_PAGES),$(DATADIR)/man/man1)
	$(Q)$(call put_tree,scripts,$(DATADIR)/skulk/scripts)
	$(Q)install -Dm644 bindings/lua/lib/annotations.lua "$(DESTDIR)$(DATADIR)/skulk/meta/skulk.lua"
	$(Q)$(call put_tree,bindings/vscode,$(DATADIR)/skulk/vscode)
	$(Q)$(call put_tree,bindings/luajit/skulk,$(LUAJIT_MODDIR)/skulk)
	$(Q)$(call put_tree,docs,$(DATADIR)/doc/skulk/docs)
	$(Q)$(call put,644,$(wildcard README.md LICENSE),$(DATADIR)/doc/skulk)
	$(Q)if [ -z "$(DESTDIR)" ] && [ "$(PREFIX)" = /usr/local ] && [ "$$(id -u)" = 0 ]; then ldconfig || true; fi
	@echo "Installed Skulk $(VERSION) in $(DESTDIR)$(PREFIX)."

install-module: $(OUT)/skulk.so
	$(Q)$(call put,755,$<,$(LUA_CMODDIR))

uninstall: check-prefix ## Remove what `make install` put under the same PREFIX and DESTDIR
	$(Q)rm -rf "$(DESTDIR)$(INCLUDEDIR)/skulk" "$(DESTDIR)$(LIBDIR)/cmake/skulk" "$(DESTDIR)$(DATADIR)/doc/skulk" \
	    "$(DESTDIR)$(DATADIR)/skulk/meta" "$(DESTDIR)$(DATADIR)/skulk/vscode" "$(DESTDIR)$(LUAJIT_MODDIR)/skulk"
	$(Q)rm -f "$(DESTDIR)$(BINDIR)/skulk" "$(DESTDIR)$(BINDIR)/skulk-demo" "$(DESTDIR)$(LUA_CMODDIR)/skulk.so" \
	    $(foreach file,libskulk.a libskulk-core.a libskulk.so $(SONAME) libskulk.so.$(VERSION) pkgconfig/skulk.pc \
	        pkgconfig/skulk-static.pc pkgconfig/skulk-core.pc pkgconfig/skulk-lua.pc,"$(DESTDIR)$(LIBDIR)/$(file)") \
	    $(foreach page,$(notdir $(MANUAL_PAGES)),"$(DESTDIR)$(DATADIR)/man/man1/$(page)")
	@# A user's own scripts among ours stay.
	$(Q)find scripts -type f -exec rm -f "$(DESTDIR)$(DATADIR)/skulk/{}" \;
	$(Q)[ ! -d "$(DESTDIR)$(DATADIR)/skulk" ] || find "$(DESTDIR)$(DATADIR)/skulk" -type d -empty -delete

ARCHIVE := build/skulk-$(VERSION).tar.gz

# The same sources give the same bytes.
dist: ## Pack the sources, with Lua's, into build/skulk-VERSION.tar.gz
	@$(fetch_lua)
	@$(MAKE) archive

archive:
	$(if $(OWN_LUA),,$(error The archive holds Lua's source, so it cannot be made with SYSTEM_LUA or WITHOUT=lua))
	$(Q)rm -rf build/dist && mkdir -p build/dist/deps/lua/src && cp $(OWN_LUA)/*.[ch] build/dist/deps/lua/src
	$(Q){ if [ -e .git ]; then git ls-files -z; else find . -path ./build -prune -o -type f -printf '%P\0'; fi | \
	    grep -zv '^deps/'; find build/dist -type f -print0; } | LC_ALL=C sort -z | \
	    tar --create --null --files-from=- --transform='s|^\(build/dist/\)\?|skulk-$(VERSION)/|' --owner=0 --group=0 \
	    --numeric-owner --mode=go=rX --mtime=@$(or $(SOURCE_DATE_EPOCH),1000000000) --use-compress-program='gzip -n' \
	    --file=$(ARCHIVE)
	@echo "Wrote $(ARCHIVE)."
