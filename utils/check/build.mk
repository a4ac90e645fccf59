# SPDX-License-Identifier: GPL-2.0
# The project's own tests and lint. docs/contributing.md says how to add to them.

SELF_TESTS := $(patsubst utils/selftest/%.c,$(O)/self/%,$(wildcard utils/selftest/*.c))
# Binaries that misbehave on purpose, laid out like the suite.
SELF_FIXTURES := $(patsubst utils/selftest/%.c,$(O)/self/%,$(wildcard utils/selftest/fixtures/*/*.c))

.PHONY: self check check-all format tidy
self: programs $(SELF_TESTS) $(SELF_FIXTURES)

$(O)/self/%: $(O)/obj/utils/selftest/%.o $(LIBRARIES)
	$(link)

check: ## lint, the project's own tests, the suite here and in one guest; installs what they need
	@O=$(O) utils/check/run.sh
check-all: ## also the other guests, toolchains and harnesses, and a sample of the fault lab
	@O=$(O) utils/check/run.sh --all

C_FILES = $(shell find $(wildcard pmu lib tests utils examples docs) -name '*.[ch]')

format: ## lay the C files out in the kernel's style
	utils/check/llvm.sh clang-format -i $(C_FILES)

tidy: $(patsubst %.c,$(O)/tidy/%.log,$(filter %.c,$(if $(filter tidy,$(MAKECMDGOALS)),$(C_FILES))))
# The object knows which headers the file depends on.
$(O)/tidy/%.log: $(O)/obj/%.o .clang-tidy
	@mkdir -p $(@D)
	$(call quiet,TIDY)utils/check/llvm.sh clang-tidy --quiet $*.c -- \
		-std=gnu2x $(OWN_CPPFLAGS) $(CPPFLAGS) >$@ 2>&1 || { cat $@; false; }
