# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# needs: qemu-system-arm gcc-aarch64-linux-gnu libc6-dev-arm64-cross zstd
# The forms of a kernel image that --kernel boots, and the damaged ones that it names.
. utils/selftest/lib/check.sh || exit
. utils/selftest/lib/path.sh || exit

build_plain runner
kernel=$(utils/deps/guest_kernel.sh arm64) || exit 1
export PMU_SELFTESTS_SOURCE="$PWD" MULTICALL_SOURCES=tests/time/bracket.c

le32() {
	for bits in 0 8 16 24; do
		printf %b "\\0$(printf %o $(($1 >> bits & 255)))"
	done
}

# zboot COMPRESSION PAYLOAD: the layout of the kernel's zboot-header.S, with code around the payload.
zboot() {
	{
		printf 'MZ\0\0zimg' && le32 4096 && le32 "$(wc -c <"$2")" && le32 0 && le32 0
		printf %s "$1" && head -c $((4096 - 24 - ${#1})) /dev/zero
		cat "$2" && echo 'the decompressor'
	} >"$tmp/$1.efi"
}

gzip -1 <"$kernel" >"$tmp/Image.gz"
zstd -1 <"$kernel" >"$tmp/Image.zst"
zboot gzip "$tmp/Image.gz"
zboot zstd22 "$tmp/Image.zst"
zboot lzma COPYING
zboot zstd COPYING
head -c 100000 "$tmp/gzip.efi" >"$tmp/cut.efi"
: >"$tmp/empty"

boots() {
	exits 0 "$plain/pmu-selftests" --vm arm64 --kernel "$tmp/$1" time/bracket
	prints '^# kernel: Linux .* aarch64 '
	prints '^# counters: .*: [0-9]+ for '
}

# rejects IMAGE REGEX [GUEST]
rejects() {
	refuses "$2" "$plain/pmu-selftests" --vm "${3:-arm64}" --kernel "$tmp/$1" time/bracket
}

names_the_decompressor() {
	without zstd
	rejects zstd22.efi 'zstd22.efi needs zstd$'
}

check 'a zboot image with gzip boots' boots gzip.efi
check 'a zboot image with zstd boots' boots zstd22.efi
check 'a truncated zboot image' rejects cut.efi 'cut.efi is truncated'
check 'a zboot image with a damaged payload' rejects zstd.efi 'zstd cannot unpack .*: it is damaged'
check 'a zboot image with another compression' rejects lzma.efi "compressed with 'lzma'"
check 'a zboot image for another machine' rejects zstd22.efi 'not a kernel image for riscv64' riscv64
check 'an Image.gz for another machine' rejects Image.gz 'not a kernel image for riscv64' riscv64
check 'no zstd' names_the_decompressor
check 'an empty image' rejects empty 'empty is empty'
finish
