# shellcheck shell=dash
# Before any app runs. A card of release 0.1 may hold a list that the flash lacks.
await_device /etc/card && rushmore-device restore
