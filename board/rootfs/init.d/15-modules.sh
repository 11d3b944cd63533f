# shellcheck shell=dash
# After the revocation list, and before any app runs.
for module in /usr/share/modules/*.rmm; do
	# The stock kernel drives the buses itself.
	case $module in */driver-*) [ -e /dev/rushmore-touch ] || continue ;; esac
	[ ! -f "$module" ] || rushmore-device load "$module"
done
