PROGRAMS += rushmore-desktop
rushmore-desktop.sources := apps/rushmore-desktop/*.c
rushmore-desktop.ldflags := -lm
rushmore-desktop.install := always
