PROGRAMS += rushmore-view
VIEWER_PARTS := $(addprefix apps/system/rushmore-view/,chrome.c gestures.c marks.c pane.c reader.c tools.c)
rushmore-view.sources = $(addprefix apps/system/rushmore-view/,main.c sitting.c worklist.c) $(VIEWER_PARTS) $(UI)
rushmore-view.ldflags = $(UI_LDFLAGS)
rushmore-view.library := yes
rushmore-view.signed := yes
rushmore-view.sign-flags := --draw --read --surfaces 2 \
	--write stdout --write stderr --write /tmp --write exec
rushmore-view.install := always
