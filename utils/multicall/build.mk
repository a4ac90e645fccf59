# SPDX-License-Identifier: GPL-2.0
# all-tests: every test in one binary, for guests and boards. It has one static libc instead of one
# for each test, and an emulator translates that code once.

MULTICALL_SOURCES ?= $(TEST_SOURCES)
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)

multicall_files = $(MULTICALL_SOURCES:%.c=$(O)/multicall/%.$(1))
# Of a source without its .c: AREA/BINARY, and the new name of its main().
binary_of = $(notdir $(patsubst %/,%,$(dir $(1))))/$(notdir $(1))
main_of = main_$(subst -,_,$(subst /,__,$(1)))

$(O)/all-tests $(O)/all-tests.debug: $(call objects,utils/multicall/main.c) $(O)/multicall/table.o \
		$(call multicall_files,o) $(LIBRARIES)
	$(link)
$(O)/all-tests.debug: private LINK := $(filter-out -s,$(LINK))

# The tests' global symbols would clash. Those with a dot are the compiler's, and shared.
$(O)/multicall/%.o: $(O)/obj/%.o
	$(make_directory)
	$(call quiet,COPY)$(objcopy) --redefine-sym main=$(call main_of,$*) \
		-w -G $(call main_of,$*) -G '*.*' $< $@.new && mv $@.new $@
# Asks the compiler once, and only in a build that needs it.
objcopy = $(eval objcopy := $(OBJCOPY))$(objcopy)

TABLE := $(foreach name,$(MULTICALL_SOURCES:.c=),int $(call main_of,$(name))(int, char **);) \
	const struct binary binaries[] = { $(foreach name,$(MULTICALL_SOURCES:.c=),{ \
	"$(call binary_of,$(name))", $(call main_of,$(name)) },) { 0 } };
ifneq ($(file <$(O)/multicall/table.c),$(TABLE))
$(O)/multicall/table.c: FORCE
	$(shell mkdir -p $(@D))$(file >$@,$(TABLE))
endif
$(O)/multicall/table.o: $(O)/multicall/table.c utils/multicall/table.h $(O)/flags
	$(call quiet,CC)$(COMPILE) -include utils/multicall/table.h -c -o $@.new $< && mv $@.new $@

# The host cannot run a guest's binary to list its cases.
$(O)/all-tests.cases: $(call multicall_files,cases) $(O)/multicall/table.c
	$(call quiet,LIST)cat $(filter %.cases,$^) >$@.new && mv $@.new $@
# The object knows which headers the file depends on.
$(O)/multicall/%.cases: $(O)/obj/%.o utils/multicall/declared.h utils/multicall/declared.awk
	$(make_directory)
	$(call quiet,LIST)$(COMPILE) -E -P -include utils/multicall/declared.h $*.c | \
		awk -v file=$*.c -f utils/multicall/declared.awk >$@.new && mv $@.new $@
