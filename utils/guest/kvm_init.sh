#!/lib/busybox sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# The first process of arm64-kvm's host. It boots the same kernel again, under KVM.
busybox=/lib/busybox
$busybox mkdir -p /dev /proc
$busybox mount -t devtmpfs dev /dev
$busybox mount -t proc proc /proc
$busybox stty raw -echo
/lib/qemu-system-aarch64 -M virt,gic-version=host -accel kvm -cpu host -smp 1 -m 768 -nodefaults \
	-no-reboot -display none -serial stdio -kernel /kernel -initrd /initramfs \
	-append "$($busybox cat /proc/cmdline)"
$busybox poweroff -f
