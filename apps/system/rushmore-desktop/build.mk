PROGRAMS += rushmore-desktop
rushmore-desktop.sources = apps/system/rushmore-desktop/*.c $(DRAWING)
rushmore-desktop.ldflags = $(UI_LDFLAGS)
rushmore-desktop.install := always
