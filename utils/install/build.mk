# SPDX-License-Identifier: GPL-2.0
# Installation and archives. docs/install.md describes them.

prefix ?= $(or $(PREFIX),/usr/local)
bindir ?= $(prefix)/bin
libdir ?= $(prefix)/lib
libexecdir ?= $(prefix)/libexec
includedir ?= $(prefix)/include
mandir ?= $(prefix)/share/man
docdir ?= $(prefix)/share/doc/pmu-selftests

RELEASE = $(shell sed -n 's/^.define SUITE_VERSION "\(.*\)"/\1/p' lib/harness/header.h)
MACHINE = $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
BUNDLE = pmu-selftests-$(RELEASE)-$(MACHINE)
# By way of the environment, a path may hold any character.
install uninstall: export INSTALL_ROOT = $(DESTDIR)
$(foreach name,prefix bindir libdir libexecdir includedir mandir docdir, \
	$(eval install uninstall: export install_$(name) = $$($(name))))

.PHONY: install uninstall dist bundle
install: all ## install under prefix=/usr/local, or DESTDIR= before it
	@utils/install/install.sh $(O) $(HEADERS) $(RELEASE) '$(LIBPFM_LIBS)'
uninstall: ## remove that again
	@utils/install/install.sh --remove

dist: $(HEADERS)/kselftest_harness.h ## a source archive that builds offline
	@utils/install/archive.sh $(O)/pmu-selftests-$(RELEASE) source $(HEADERS)

bundle: $(HEADERS)/kselftest_harness.h ## static binaries for a bare board; takes CROSS_COMPILE=
	+@$(MAKE) O=$(O)/static/$(MACHINE) HEADERS=$(HEADERS) LDFLAGS='$(LDFLAGS) -static -s' \
		programs $(O)/static/$(MACHINE)/all-tests
	@utils/install/archive.sh $(O)/$(BUNDLE) bundle $(O)/static/$(MACHINE)
