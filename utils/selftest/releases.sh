# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# needs: apt-utils gpg gpg-agent
# Fetching a kernel by its release, from a signed archive on this disk, and the matrix's table.
. utils/selftest/lib/check.sh || exit

archive=$tmp/debian
index=$archive/dists/sid
kernel=utils/deps/guest_kernel.sh
export PMU_SELFTESTS_DEBIAN_MIRROR="copy:$archive" PMU_SELFTESTS_DEBIAN_KEYRING="$tmp/keyring.gpg"
export XDG_CACHE_HOME="$tmp/cache" GNUPGHOME="$tmp/gnupg"

# publish PACKAGE VERSION: its image ends with the package's name.
publish() {
	mkdir -p "$tmp/$1/DEBIAN" "$tmp/$1/boot"
	printf 'Package: %s\nVersion: %s\nArchitecture: arm64\nMaintainer: none\nDescription: none\n' \
		"$1" "$2" >"$tmp/$1/DEBIAN/control"
	{ head -c 2000000 /dev/zero && echo "$1"; } >"$tmp/$1/boot/vmlinuz-$2"
	dpkg-deb -Zgzip --build "$tmp/$1" "$archive/pool" >/dev/null || exit
}

mkdir -p "$archive/pool" "$index/main/binary-arm64"
mkdir -m 700 "$GNUPGHOME"
publish linux-image-6.1.0-50-arm64 6.1.197-1
publish linux-binary-7.3.4+deb13-arm64 7.3.4-1~bpo13+1
publish linux-binary-7.3.11+deb13-arm64 7.3.11-1~bpo13+1
publish linux-binary-7.3.11+deb13-rt-arm64 7.3.11-1~bpo13+1
publish linux-binary-9.9.1+deb15-arm64 9.9.1-1
(cd "$archive" && apt-ftparchive packages pool) >"$index/main/binary-arm64/Packages"
apt-ftparchive release "$index" >"$tmp/Release"
gpg -q --batch --passphrase '' --quick-generate-key archive ed25519 2>/dev/null
gpg --export >"$tmp/keyring.gpg"
gpg --clearsign <"$tmp/Release" >"$index/InRelease"
gpgconf --kill gpg-agent

# gives PACKAGE [RELEASE]
gives() {
	exits 0 $kernel arm64 "${2:-}"
	tail -c 99 "$(cat "$tmp/out")" | grep -aqF -- "$1" || fail "the image is not that of $1"
}

replaces_a_damaged_image() {
	gives 7.3.4+deb13-arm64 7.3.4
	: >"$(cat "$tmp/out")"
	gives 7.3.4+deb13-arm64 7.3.4
}

# distrusts COMMAND...: after it, an empty cache gets no kernel.
distrusts() {
	"$@"
	exits 2 env XDG_CACHE_HOME="$tmp/cache-$1" $kernel arm64 6.1
	grep -q 'found no Debian kernel 6.1 for arm64' "$tmp/err" || fail 'no reason'
}

alter_package() {
	echo >>"$archive/pool/linux-image-6.1.0-50-arm64_6.1.197-1_arm64.deb"
}

forget_key() {
	: >"$tmp/empty.gpg"
	PMU_SELFTESTS_DEBIAN_KEYRING=$tmp/empty.gpg
}

table_is_current() {
	utils/matrix/table.sh | diff docs/kernel-bugs.md -
}

check 'a release' gives 7.3.4+deb13-arm64 7.3.4
check 'the newest of a series' gives 7.3.11+deb13-arm64 7.3
check 'a flavour' gives 7.3.11+deb13-rt-arm64 7.3-rt
check "a release that is not in the package's name" gives 6.1.0-50-arm64 6.1.197
check 'the latest' gives 9.9.1+deb15-arm64 latest
check 'the default is the newest that the matrix covers' gives 7.3.11+deb13-arm64
check 'a release that is not served' refuses 'found no Debian kernel 7.3.5 ' $kernel arm64 7.3.5
check 'a word that is no release' refuses 'neither a file nor a release' $kernel arm64 7.x
check 'a damaged image is fetched again' replaces_a_damaged_image
check 'an index with an unknown signature is refused' distrusts forget_key
check 'a package with the wrong checksum is refused' distrusts alter_package
check 'the table of defects agrees with the matrix' table_is_current
finish
