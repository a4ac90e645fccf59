/* SPDX-License-Identifier: GPL-2.0 */
/* All of the library that most tests use. A file in tests/common includes this. */
#ifndef LIB_SUITE_H
#define LIB_SUITE_H

#include "lib/base/clock.h"
#include "lib/base/dummy.h"
#include "lib/base/settings.h"
#include "lib/case/case.h"
#include "lib/case/overhead.h"
#include "lib/check/expect.h"
#include "lib/fixture/child.h"
#include "lib/fixture/group.h"
#include "lib/fixture/ring.h"
#include "lib/fixture/sampling.h"
#include "lib/require/features.h"
#include "lib/require/system.h"
#include "lib/require/target.h"
#include "lib/source/count.h"
#include "lib/source/hardware.h"
#include "lib/source/named.h"
#include "lib/source/probe.h"
#include "lib/source/software.h"

#endif
