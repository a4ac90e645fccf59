// SPDX-License-Identifier: GPL-2.0
#include "lib/base/settings.h"
#include "lib/source/named.h"
#include "utils/common/vendor_event.h"

void option_event_translate(void)
{
	char raw[EVENT_NAME_SIZE];
	struct event_names names;
	struct event_list list;

	if (!settings.event)
		return;
	event_names_init(&names, NULL);
	option_event_parse(&list, &names);
	if (list.events->from_vendor) {
		if (event_name_format(raw, &names, &list.events->event.attr))
			die("cannot encode '%s': its PMU is not in sysfs", settings.event);
		setting_set("EVENT", raw);
		settings_load();
	}
	event_list_free(&list);
	event_names_free(&names);
	event_vendor_release();
}
