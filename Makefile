# SPDX-License-Identifier: GPL-2.0

TEST_SOURCES := $(sort $(filter-out tests/common/%,$(wildcard tests/*/*.c)))
PMU_SOURCES := $(wildcard pmu/*.c pmu/*/*.c)
SUITE_SOURCES := $(wildcard lib/*/*.c tests/common/*.c)

SUITE_CPPFLAGS := -DKNOWN_ISSUES_FILE='"known-issues"' -I.
# C23, by the name that the cross compilers of Debian 12 know too.
SUITE_CFLAGS := -std=gnu2x -Wall -ffunction-sections -fdata-sections
# Lazy binding would run the dynamic linker in the middle of a measurement.
SUITE_LDFLAGS := -pthread -Wl,-z,now,--gc-sections

# Outside a kernel tree, or with O= alone.
ifeq ($(and $(wildcard ../lib.mk),$(or $(OUTPUT),$(if $(O),,yes))),)
include utils/standalone.mk
else

# kselftest keeps a collection in one directory, so AREA/NAME becomes AREA_NAME.
binary = $(subst /,_,$(1:tests/%.c=%))
TEST_GEN_PROGS := $(call binary,$(TEST_SOURCES))
EXTRA_CLEAN = $(OUTPUT)/obj $(OUTPUT)/libsuite.a
# lib.mk sets it only for the topmost make.
override OUTPUT := $(or $(OUTPUT),$(CURDIR))
include ../lib.mk

CFLAGS += -O2 -g $(SUITE_CFLAGS) $(SUITE_CPPFLAGS) -I$(selfdir) -isystem $(OUTPUT)/obj/include
LDFLAGS += $(SUITE_LDFLAGS)
# This tree's, without a "make headers" first.
UAPI := $(addprefix $(OUTPUT)/obj/include/linux/,perf_event.h hw_breakpoint.h)

$(UAPI): $(OUTPUT)/obj/include/%: $(top_srcdir)/include/uapi/%
	$(Q)install -D -m 644 $< $@

$(OUTPUT)/obj/%.o: %.c $(UAPI)
	$(call msg,CC,,$@)
	$(Q)mkdir -p $(@D) && $(CC) $(CFLAGS) -MMD -MP -c -o $@ $<
$(OUTPUT)/obj/lib/harness/known_issues.o: known-issues

$(OUTPUT)/libsuite.a: $(patsubst %.c,$(OUTPUT)/obj/%.o,$(SUITE_SOURCES) $(PMU_SOURCES))
	$(Q)$(RM) $@ && $(AR) rcs $@ $^

$(foreach source,$(TEST_SOURCES),$(eval \
	$(OUTPUT)/$(call binary,$(source)): $(OUTPUT)/obj/$(source:.c=.o)))
$(TEST_GEN_PROGS): $(OUTPUT)/libsuite.a
	$(call msg,LD,,$@)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $< $(LDLIBS)

-include $(wildcard $(OUTPUT)/obj/*/*.d $(OUTPUT)/obj/*/*/*.d)

endif
