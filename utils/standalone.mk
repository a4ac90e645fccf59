# SPDX-License-Identifier: GPL-2.0
# The build outside a kernel tree. Each utils/*/build.mk adds its own targets.

override O := $(or $(O),build)
override HEADERS := $(or $(HEADERS),$(O)/include)
# Recipes remove files under O.
ifneq ($(words $(O) $(HEADERS))$(filter /,$(realpath $(O)))$(wildcard $(O)/run_tests.sh),2)
$(error O= must be one word, and neither / nor a source directory)
endif
ifeq ($(origin CFLAGS),undefined)
CFLAGS := -O2 -g
# For code with no workload in it, which -O2 would only take twice as long to compile.
QUICK_CFLAGS := -Og
endif
ifneq ($(filter default undefined,$(origin CC)),)
CC := $(CROSS_COMPILE)gcc
endif
# Drops the harness's own runner, which no test calls, and which takes a third of its compile time.
TEST_CFLAGS := $(QUICK_CFLAGS) $(and $(QUICK_CFLAGS),$(filter %gcc,$(CC)),-fwhole-program)
ifneq ($(filter default undefined,$(origin AR)),)
AR := $(CROSS_COMPILE)ar
endif

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:

# As in the kernel, a parameter that an interface demands may go unused.
WARNINGS := -Wextra -Wno-unused-parameter -Wno-missing-field-initializers $(if $(WERROR),-Werror)
OWN_CPPFLAGS := -D_GNU_SOURCE= $(SUITE_CPPFLAGS) -isystem $(HEADERS)
include utils/deps/libpfm.mk
# Debian's wrapper hides the kernel's headers along with glibc's.
ifeq ($(notdir $(CC)),musl-gcc)
OWN_CPPFLAGS += -idirafter /usr/include/$(shell $(CC) -print-multiarch) -idirafter /usr/include
endif
COMPILE := $(CC) -pipe $(SUITE_CFLAGS) $(WARNINGS) $(OWN_CPPFLAGS) $(CPPFLAGS) $(CFLAGS)
LINK := $(CC) $(CFLAGS) $(SUITE_LDFLAGS) $(LDFLAGS)

make_directory = $(if $(realpath $(@D)),,@mkdir -p $(@D))
objects = $(patsubst %.c,$(O)/obj/%.o,$(1))
quiet = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,printf '  %-4s %s\n' $(1) $@;))

RUNNER_SOURCES := $(wildcard utils/runner/*.c utils/common/*.c utils/guest/*.c)
INIT_SOURCES := $(wildcard utils/guest/init/*.c utils/common/*.c) utils/runner/execute.c utils/runner/plan.c
TESTS := $(TEST_SOURCES:%.c=$(O)/%)
LIBRARIES := $(O)/libsuite.a $(O)/libpmu.a

.PHONY: all programs runner suite tests clean help FORCE
all: programs tests ## build everything, under build/
programs: $(O)/pmu-selftests

clean: ## remove the build, but not the cache of downloads
	rm -rf $(addprefix $(O)/,flags include obj tests self tidy guest check init loader pmu-selftests *.a \
		static pmu-selftests-* multicall all-tests* bench boot examples matrix soak)

help: ## print this
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 12
	@echo 'Variables: O=DIR CROSS_COMPILE=PREFIX KDIR=LINUX_SOURCE CFLAGS= LDFLAGS=-static V=1'

runner: $(O)/pmu-selftests
suite: runner tests

# The runner runs whatever it finds, so a binary goes when its source has gone.
STALE := $(filter-out $(TESTS),$(wildcard $(O)/tests/*/*))
tests: $(TESTS)
	$(if $(STALE),@rm -f $(STALE))

# Each file is renamed into place, so that a killed build leaves none that is new but incomplete.
$(O)/libpmu.a: $(call objects,$(PMU_SOURCES))
$(O)/libsuite.a: $(call objects,$(SUITE_SOURCES))
$(LIBRARIES):
	$(call quiet,AR)rm -f $@.new && $(AR) rcs $@.new $^ && mv $@.new $@

define link
$(make_directory)
$(call quiet,LD)$(LINK) -o $@.new $(filter %.o,$^) $(LIBRARIES) $(LDLIBS) && mv $@.new $@
endef

$(O)/pmu-selftests: $(call objects,$(RUNNER_SOURCES)) $(LIBRARIES)
	$(link)
$(O)/init: $(call objects,$(INIT_SOURCES)) $(LIBRARIES)
	$(link)
$(O)/loader: $(O)/obj/utils/guest/loader/main.o $(LIBRARIES)
	$(link)
$(O)/tests/%: $(O)/obj/tests/%.o $(LIBRARIES)
	$(link)

define compile
$(make_directory)
$(call quiet,CC)$(COMPILE) $(OBJECT_CFLAGS) -MMD -MP -MT $@ -MF $(basename $@).d -c -o $@.new $< && mv $@.new $@
endef

KERNEL_HEADERS := $(addprefix $(HEADERS)/,kselftest_harness.h linux/perf_event.h)
$(O)/obj/%.o: %.c $(O)/flags $(KERNEL_HEADERS)
	$(compile)
$(O)/obj/lib/harness/known_issues.o: known-issues
$(foreach dir,tests lib/harness utils/runner utils/guest,$(O)/obj/$(dir)/%): private OBJECT_CFLAGS := $(QUICK_CFLAGS)

# Parsing lib/test.h is a third of the time that a test takes to compile, so it is precompiled.
PRECOMPILED := $(O)/obj/tests/test.h
$(PRECOMPILED):
	@mkdir -p $(@D) && echo '#include "lib/test.h"' >$@.new && mv $@.new $@
$(PRECOMPILED).gch: $(PRECOMPILED) $(O)/flags $(KERNEL_HEADERS)
	$(compile)
$(call objects,$(TEST_SOURCES)): $(PRECOMPILED).gch
$(call objects,$(TEST_SOURCES)): private OBJECT_CFLAGS := $(TEST_CFLAGS) -include $(PRECOMPILED)

# One after the other: make takes a grouped target for changed whenever its recipe has run.
$(HEADERS)/linux/perf_event.h: | $(HEADERS)/kselftest_harness.h
$(KERNEL_HEADERS): $(if $(KDIR),FORCE)
	@utils/deps/headers.sh $(HEADERS) "$(KDIR)"

# Other flags or another compiler rebuild everything.
ALL_FLAGS := $(COMPILE) $(TEST_CFLAGS) $(LINK) $(LDLIBS)
ifneq ($(file <$(O)/flags),$(ALL_FLAGS))
$(O)/flags: FORCE
	$(shell mkdir -p $(@D))$(file >$@,$(ALL_FLAGS))
endif

include $(wildcard utils/*/build.mk)
-include $(wildcard $(addprefix $(O)/obj/,*/*.d */*/*.d */*/*/*.d */*/*/*/*.d))
