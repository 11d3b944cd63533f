# shellcheck shell=dash
# After the revocation list, and before any app runs.
for module in /usr/share/modules/*.rmm; do
	[ ! -f "$module" ] || rushmore-device load "$module"
done
