PROGRAMS += rushmore-status
rushmore-status.sources := apps/rushmore-status/*.c
rushmore-status.cflags := -Iclient-lib/src
rushmore-status.library := yes
rushmore-status.install := always
