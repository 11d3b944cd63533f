# shellcheck shell=dash
# Nothing here is signed, so nothing here may be run.
partition=$(readlink /etc/card)p2
await_device "$partition" &&
	mount -t ext2 -o noexec,nosuid,nodev,errors=remount-ro "$partition" /mnt
