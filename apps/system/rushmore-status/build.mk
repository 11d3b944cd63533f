PROGRAMS += rushmore-status
rushmore-status.sources := apps/system/rushmore-status/*.c
rushmore-status.library := yes
rushmore-status.install := always
