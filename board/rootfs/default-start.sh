# shellcheck shell=dash
# What a release runs if `make image` is given no START: it says who the device is, and shows
# the first sealed file that is meant for it.
rushmore-device identity --full | sed 's/^/identity: /'
for file in /data/*.rsm /mnt/*.rsm; do
	[ ! -f "$file" ] || rushmore-show "$file"
done
