# SPDX-License-Identifier: GPL-2.0
# libpfm4 gives vendor events. LIBPFM=no leaves it out, and LIBPFM=DIR takes DIR/libpfm.a
# and DIR/perfmon/. Only the programs that ask for vendor events link any of it.

ifndef LIBPFM
LIBPFM := $(shell echo 'int main(void) { return !pfm_strerror(0); }' | \
	$(CC) $(CPPFLAGS) -include perfmon/pfmlib.h -x c - $(LDFLAGS) -lpfm -o /dev/null \
	2>/dev/null && echo yes || echo no)
endif

ifneq ($(LIBPFM),no)
LIBPFM_DIR := $(filter-out yes,$(LIBPFM))
LIBPFM_LIBS := $(addprefix -L,$(LIBPFM_DIR)) -lpfm
OWN_CPPFLAGS += -DHAVE_LIBPFM $(addprefix -isystem ,$(LIBPFM_DIR))
override LDLIBS += -Wl,--as-needed $(LIBPFM_LIBS)
endif
