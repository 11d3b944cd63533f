# shellcheck shell=dash
# Has the image prove itself, and then keeps the device up to date. See docs/updates.md.
service=$(cat /etc/service 2>/dev/null)
retry=0
is_good=

restart() {
	sync
	mount -o remount,ro /mnt
	reboot -f
}

reported() {
	printf '%s\n' "$report" | sed -n "s/^$1: //p"
}

works() {
	# Signed code loads, so the device trusts the key that signed this image's programs.
	[ -n "$(rushmore-device modules)" ] &&
		{ [ -z "$service" ] || rushmore-device sync "$service"; } &&
		{ [ ! -f /etc/check ] || sh /etc/check; }
}

{
	report=$(rushmore-device report)
	if [ "$(reported trial)" = yes ]; then
		# Nothing can stop the watchdog, so even a good image restarts once.
		until works && rushmore-device good; do sleep 3; done
		restart
	fi
	[ -n "$report" ] && [ "$(reported floor)" = "$(reported version)" ] && is_good=yes
	while [ -n "$service" ] || [ -z "$is_good" ]; do
		[ -n "$is_good" ] || { works && rushmore-device good && is_good=yes; }
		is_settled=$is_good
		if [ -n "$service" ]; then
			rushmore-device sync --install "$service"
			case $? in
			0) ;;
			3)
				while [ -e /tmp/no-restart ]; do sleep 5; done
				restart
				;;
			*) is_settled= ;;
			esac
		fi
		if [ -n "$is_settled" ]; then
			retry=0
			sleep 300
		else
			sleep $((retry = retry < 150 ? 2 * retry + 1 : 300))
		fi
	done
} &
