# shellcheck shell=dash
# For development only: root for whoever holds the third serial port.
[ ! -d /sys/kernel/debug ] || mount -t debugfs debugfs /sys/kernel/debug

# There is no default route: the board talks to the host and to nothing else.
ifconfig eth0 10.0.2.15 netmask 255.255.255.0
exec /sbin/board-agent /dev/ttymxc2 /etc/first-requests
