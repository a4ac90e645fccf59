#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Prints docs/kernel-bugs.md, with its table made anew from known-issues and utils/matrix/results.
set -eu
cd "$(dirname "$0")/../.." || exit

table() {
	awk '
	# Runs of consecutive releases that show the defect, among those of one guest and flavour.
	function runs(name, column,    i, text, first, last) {
		for (i = 1; i <= count[column] + 1; i++) {
			if ((column, i, name) in shows) {
				last = release[column, i]
				first = first == "" ? last : first
			} else if (first != "") {
				text = text (text == "" ? "" : ", ") first (first == last ? "" : " to " last)
				first = ""
			}
		}
		return text
	}
	function seen(name,    i) {
		for (i = 1; i <= columns; i++)
			if (runs(name, order[i]) != "")
				return (order[i] == "arm64" ? "" : guest[order[i]] ": ") runs(name, order[i])
		return "outside the matrix"
	}
	FILENAME != "known-issues" {
		column = $1 ($2 ~ /-/ ? substr($2, index($2, "-")) : "")
		if (!count[column]++)
			order[++columns] = column
		guest[column] = $1
		release[column, count[column]] = $2
		for (i = 8; i <= NF; i++)
			shows[column, count[column], $i]
		next
	}
	FNR == 1 { print "| Defect | Symptom | Seen on | Fix |\n|---|---|---|---|" }
	{ value = substr($0, length($1) + 2) }
	$1 == "defect:" { name = value; fix = ""; emulated = 0 }
	$1 == "guest:" { emulated = 1 }
	$1 == "fix:" { fix = value }
	$1 == "reason:" && !emulated && !told[name]++ {
		printf "| [%s](#%s) | %s | %s | %s |\n", name, name, value, seen(name), fix
	}' utils/matrix/results known-issues
}

page=docs/kernel-bugs.md
sed '/^| Defect | Symptom/,$d' $page
table
sed -n '/^| Defect | Symptom/,$p' $page | sed -n '/^$/,$p'
