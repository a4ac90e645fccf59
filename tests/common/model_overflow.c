// SPDX-License-Identifier: GPL-2.0
#include <poll.h>

#include "lib/fixture/signals.h"
#include "lib/suite.h"
#include "tests/common/model_overflow.h"

void overflows_start(struct overflows *all, int slot, const struct event *e)
{
	all[slot] = (struct overflows) { 0 };
	ring_attach(&all[slot].ring, e, MODEL_RING_BYTES);
	event_send_signals(e, gettid());
	/* The event may be counting already. */
	all[slot].samples = count_records(&all[slot].ring, PERF_RECORD_SAMPLE);
	all[slot].sampled_meanwhile = all[slot].samples;
}

static void count_signal(struct overflows *all, const siginfo_t *info)
{
	for (struct overflows *o = all; o < all + SLOTS; o++)
		o->signals += o->ring.page && o->ring.event->fd == info->si_fd;
}

static void take_signals(struct overflows *all)
{
	siginfo_t info;

	while (take_signal(EVENT_SIGNAL, &info))
		count_signal(all, &info);
}

void overflows_collect(struct overflows *all, int slot)
{
	struct overflows *o = &all[slot];
	unsigned int before = count_records(&o->ring, PERF_RECORD_SAMPLE), meanwhile;
	siginfo_t info;

	o->pollin = poll_now(o->ring.event) == POLLIN;
	/* Overflows that come close together share a signal. */
	o->min_signals = o->collected_signals + !!before;
	while (o->signals < o->min_signals && await_signal(EVENT_SIGNAL, &info))
		count_signal(all, &info);
	take_signals(all);
	o->collected_signals = o->signals;

	meanwhile = count_records(&o->ring, PERF_RECORD_SAMPLE);
	o->samples += before + meanwhile;
	o->expected_pollin = between(!!before, before || meanwhile || o->sampled_meanwhile);
	o->sampled_meanwhile = meanwhile;
}

/* No signal may be left for the next event with the same descriptor. */
void overflows_end(struct overflows *all, int slot, struct event *e)
{
	ring_unmap(&all[slot].ring);
	all[slot].ring.page = NULL;
	event_close(e);
	take_signals(all);
}
