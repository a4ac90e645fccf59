# SPDX-License-Identifier: GPL-2.0
# The pmu tool, and the examples of the library's use.

EXAMPLES := $(patsubst %.c,$(O)/%,$(wildcard examples/*.c))

.PHONY: examples clean-tool
programs: $(O)/pmu
all: examples
examples: $(EXAMPLES)
clean: clean-tool

$(O)/pmu: $(call objects,$(wildcard utils/pmu/*.c utils/compare/*.c utils/common/*.c)) $(LIBRARIES)
	$(link)
$(O)/examples/%: $(O)/obj/examples/%.o $(LIBRARIES)
	$(link)

clean-tool:
	rm -rf $(O)/examples $(O)/bench $(O)/boot
	rm -f $(O)/pmu
