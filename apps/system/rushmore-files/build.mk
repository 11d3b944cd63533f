PROGRAMS += rushmore-files
rushmore-files.sources := apps/system/rushmore-files/*.c
rushmore-files.install := dev
