#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# lava.sh RUNNER [ARGUMENT...]: passes the TAP through, and reports each result to LAVA.
set -u

report_to_lava() {
	status=
	while IFS= read -r line; do
		case $line in
		'status '*) status=${line#status } && continue ;;
		'not ok '*) result=fail ;;
		'ok '*' # SKIP'*) result=skip ;;
		'ok '*) result=pass ;;
		*) result= ;;
		esac
		printf '%s\n' "$line"
		[ -n "$result" ] || continue
		name=${line#*ok * }
		name=${name%% *}
		# LAVA's ids take neither a slash nor a colon.
		rest=${name#*/}
		lava-test-case "${name%%/*}.${rest%%:*}.${rest#*:}" --result "$result" </dev/null
	done
	# Without this, a run that failed to start or skipped everything would show no failure.
	lava-test-case exit-status --result "$([ "$status" = 0 ] && echo pass || echo fail)"
}

{
	"$@"
	echo "status $?"
} | report_to_lava
