// SPDX-License-Identifier: GPL-2.0
#include "lib/base/settings.h"
#include "utils/guest/guest.h"
#include "utils/guest/initramfs.h"
#include "utils/guest/jobs.h"
#include "utils/guest/prepare.h"
#include "utils/guest/protocol.h"
#include "utils/guest/snapshot.h"
#include "utils/guest/vm.h"
#include "utils/runner/record.h"
#include "utils/runner/report.h"

/* After this many deaths of the guest, the rest of an area would show nothing new. */
#define MAX_DEATHS 3
/* Nor would the rest of the run, after this many boots in a row that each died in their first case. */
#define MAX_FRUITLESS_BOOTS (2 * MAX_DEATHS)

static bool report_has_begun;

/* Returns false if the guest is dead. */
static bool take_header(struct plan *plan, struct vm *vm)
{
	for (struct message *message; (message = vm_next(vm));) {
		char *line = message->text;

		if (!report_has_begun)
			report_begin(plan->count);
		report_has_begun = true;
		if (line[0] == RECORD_DIAGNOSTIC)
			report_diagnostic(line + 1);
		if (line[0] != RECORD_TARGET)
			continue;
		if (!line[1])
			return true;
		report_target(line + 1);
	}
	return false;
}

/* The next record about the current case, likewise. */
static bool take_record(struct plan *plan, struct vm *vm)
{
	const struct message *message = vm_next(vm);
	const char *line;

	if (!message)
		return false;
	line = message->text;
	if (line[0] == RECORD_ANNOUNCE) {
		if (!plan->announced) {
			vm->case_start_ns = message->ns;
			console_log_case(plan_current(plan));
		}
		plan_announce(plan);
		vm_extend_deadline(vm);
	} else if (line[0] == RECORD_RESULT && line[1] >= '0' && line[1] <= '0' + KSFT_SKIP) {
		if (plan->announced)
			record_duration(message->ns - vm->case_start_ns);
		plan_report_result(plan, line[1] - '0', line + 2);
	} else if (line[0] == RECORD_DIAGNOSTIC) {
		report_diagnostic(line + 1);
	}
	return true;
}

static void report_death(struct plan *plan, struct vm *vm)
{
	if (!report_has_begun)
		vm_die_unbooted(vm);
	console_show(&vm->console, report_diagnostic);
	if (!plan_current(plan))
		return;
	if (vm->error)
		plan_fail(plan, "the guest gave up: %s", vm->error);
	else
		plan_fail(plan, "the guest %s", vm_fate(vm));
}

/* Returns false if the first guest is dead. */
static bool start_guests(struct plan *plan, const struct options *options, struct vm **vms,
			 unsigned int jobs)
{
	for (unsigned int job = 0; job < jobs; job++) {
		/* Only one guest needs to make the header. */
		setting_set("DESCRIBED", job || report_has_begun ? "1" : "");
		vms[job] = vm_start(options, initramfs_for_cases(options, plan, job));
	}
	return take_header(plan, vms[0]);
}

/* Reports the pending cases in their order, until all have their result or a guest is dead. */
static void boot_once(struct plan *plan, const struct options *options)
{
	unsigned int jobs = jobs_assign(plan, options);
	struct vm *vms[jobs], *vm;
	bool alive = start_guests(plan, options, vms, jobs);

	/* A QEMU that cannot resume its snapshot may still boot. */
	if (!report_has_begun && guest_files.snapshot && !vms[0]->error) {
		vm_stop_all();
		vm_free_all();
		guest_files.snapshot = NULL;
		alive = start_guests(plan, options, vms, jobs);
	}
	vm = vms[0];
	while (alive && plan_current(plan)) {
		vm = vms[plan->cases[plan->next].job];
		alive = take_record(plan, vm);
	}
	vm_stop_all();
	if (!alive)
		report_death(plan, vm);
	vm_free_all();
}

static void give_up_area(struct plan *plan, const char *name)
{
	while (plan_current(plan) && in_same_area(plan_current(plan), name))
		plan_report_result(plan, KSFT_SKIP,
				   "not run, as the guest keeps dying in this area");
}

void guest_execute_plan(struct plan *plan, const struct options *options)
{
	int deaths = 0, fruitless = 0;
	const char *fatal = "";

	guest_files.snapshot = snapshot_prepare(options, plan);
	do {
		size_t first = plan->next;

		boot_once(plan, options);
		if (plan->next == plan->count || plan->bail_out)
			return;
		fruitless = plan->next <= first + 1 ? fruitless + 1 : 0;
		if (fruitless == MAX_FRUITLESS_BOOTS) {
			plan->bail_out = "the guest keeps dying";
			return;
		}
		deaths = in_same_area(plan->cases[plan->next - 1].name, fatal) ? deaths + 1 : 1;
		fatal = plan->cases[plan->next - 1].name;
		if (deaths == MAX_DEATHS)
			give_up_area(plan, fatal);
	} while (plan_current(plan));
}
