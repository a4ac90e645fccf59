// SPDX-License-Identifier: GPL-2.0
// Writes down how the browser has laid a report out, for slow/pages.sh.
function look(page) {
	const all = (selector, within = page) => [...within.querySelectorAll(selector)];
	const say = (key, value) => document.querySelector("pre").append(`\n${key}: ${value}\n`);
	const place = (dot) => {
		const own = dot.getBoundingClientRect(), bar = dot.parentNode.getBoundingClientRect();
		return (own.left + own.width / 2 - bar.left) / bar.width;
	};
	const isInBand = (dot) => place(dot) > 0.09 && place(dot) < 0.91;
	const columns = all(".grid thead th").map((head) => head.textContent);

	all("details").forEach((details) => (details.open = true));
	say("title", page.title);
	say("sections", all("h2").map((head) => head.textContent).join(", "));
	say("cells", all(".grid a").length);
	say("foreign elements", all("script, link, [src], pre *").length);
	say("dead links", all("[href]").filter((a) => !page.querySelector(a.getAttribute("href"))).length);
	say("too wide", page.documentElement.scrollWidth > page.documentElement.clientWidth);
	say("dots inside", all(".bar i").filter(isInBand).length);
	say("dots outside", all(".bar i.out").length);
	say("misplaced dots", all(".bar i").filter((dot) => isInBand(dot) == dot.matches(".out")).length);
	all("summary").forEach((summary) => say("summary", summary.textContent));
	all("pre").forEach((pre) => say("text", pre.textContent));
	for (const row of all(".grid tbody tr")) {
		const cells = all("a", row).map((a) => `${columns[a.parentNode.cellIndex]} ${a.textContent}`);
		say("row", `${row.cells[0].textContent}: ${cells.join(", ")}`);
	}
	for (const chart of all(".shares")) {
		const heights = all("i", chart).map((i) => i.getBoundingClientRect().height / chart.offsetHeight);
		const mean = heights.reduce((a, b) => a + b) / heights.length;
		say("shares", `${chart.closest("tr").cells[0].textContent} ${mean.toFixed(2)}`);
	}
}
