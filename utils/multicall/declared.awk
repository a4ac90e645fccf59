# SPDX-License-Identifier: GPL-2.0
# Prints "FILE FIXTURE VARIANT TEST" for each case that declared.h has marked, in the harness's order.

BEGIN {
	fixtures[++fixture_count] = "global"
}

/DECLARED\(/ {
	while (match($0, /DECLARED\("[^)]*\)/)) {
		split(substr($0, RSTART, RLENGTH), part, "\"")
		$0 = substr($0, RSTART + RLENGTH)
		if (part[2] == "fixture")
			fixtures[++fixture_count] = part[4]
		else
			names[part[2], part[4]] = names[part[2], part[4]] " " part[6]
	}
}

END {
	for (f = 1; f <= fixture_count; f++) {
		fixture = fixtures[f]
		variant_count = split(("variant", fixture) in names ? names["variant", fixture] : "-", variants)
		test_count = split(names["test", fixture], tests)
		for (v = 1; v <= variant_count; v++)
			for (t = 1; t <= test_count; t++) {
				print file, fixture, variants[v], tests[t]
				found = 1
			}
	}
	if (!found) {
		print file " declares no cases" >"/dev/stderr"
		exit 1
	}
}
