// SPDX-License-Identifier: GPL-2.0
/* Registers the PMUs, and drives them from the files of /sys/kernel/test_pmu. */
#include <linux/kobject.h>
#include <linux/sysfs.h>

#include "testpmu.h"

static const struct pmu *const templates[] = { &test_aux_pmu, &test_sampler_pmu, &test_uncore_pmu };
static struct pmu pmus[ARRAY_SIZE(templates)];
static unsigned int nr_registered;
static DEFINE_MUTEX(register_mutex);

static int set_registered(bool registered)
{
	int err = 0;

	mutex_lock(&register_mutex);
	while (!err && registered && nr_registered < ARRAY_SIZE(pmus)) {
		struct pmu *pmu = &pmus[nr_registered];

		*pmu = *templates[nr_registered];
		err = perf_pmu_register(pmu, pmu->name, -1);
		nr_registered += !err;
	}
	while (!err && !registered && nr_registered) {
		err = perf_pmu_unregister(&pmus[nr_registered - 1]);
		/* As when a module is unloaded, any later use is an oops. */
		if (!err)
			memset(&pmus[--nr_registered], 0, sizeof(*pmus));
	}
	mutex_unlock(&register_mutex);
	return err;
}

static ssize_t registered_show(struct kobject *kobj, struct kobj_attribute *attr, char *text)
{
	return sysfs_emit(text, "%d\n", !!READ_ONCE(nr_registered));
}

static ssize_t registered_store(struct kobject *kobj, struct kobj_attribute *attr, const char *text,
				size_t size)
{
	bool registered;

	return kstrtobool(text, &registered) ?: set_registered(registered) ?: size;
}

/* Bounds the time with interrupts off. */
#define MAX_AMOUNT (1UL << 20)

static ssize_t action_store(struct kobject *kobj, struct kobj_attribute *attr, const char *text,
			    size_t size)
{
	unsigned long amount, where = 0, flags;
	ssize_t result = size;
	char action[16];

	if (sscanf(text, "%15s %lu %lx", action, &amount, &where) < 2 || amount > MAX_AMOUNT)
		return -EINVAL;

	local_irq_save(flags);
	if (!strcmp(action, "trace"))
		test_aux_trace(amount, where);
	else if (!strcmp(action, "overflow"))
		while (amount--)
			test_sampler_overflow(where);
	else if (!strcmp(action, "lose"))
		test_sampler_lose(amount, where);
	else if (!strcmp(action, "count"))
		test_uncore_count(amount);
	else
		result = -EINVAL;
	local_irq_restore(flags);
	return result;
}

static struct kobj_attribute registered_attr = __ATTR_RW(registered);
static struct kobj_attribute action_attr = __ATTR_WO(action);
static struct attribute *control_attrs[] = { &registered_attr.attr, &action_attr.attr, NULL };
static const struct attribute_group control_group = { .name = "test_pmu", .attrs = control_attrs };

static int __init test_pmu_init(void)
{
	return set_registered(true) ?: sysfs_create_group(kernel_kobj, &control_group);
}
late_initcall(test_pmu_init);
