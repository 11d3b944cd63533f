# shellcheck shell=dash
# The deployer's script. Its output goes to the console.
{
	sh /etc/start
	echo "init: the start-up script ended with status $?"
} &
