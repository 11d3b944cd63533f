# shellcheck shell=dash
# Before any app runs. The image's own list is in force already.
await_device /etc/card && rushmore-device restore
