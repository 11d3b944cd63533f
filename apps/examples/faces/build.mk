PROGRAMS += faces
faces.sources = apps/examples/faces/*.c $(UI)
faces.cflags = $(JSON_CFLAGS)
faces.ldflags = $(JSON_LDFLAGS) $(UI_LDFLAGS)
faces.library := yes
faces.signed := yes
faces.sign-flags := --area 0,64,1280,664 --surfaces 32 --service default \
	--service c3f0a7d4-1e62-4b59-b8a1-7d0e94c5362f
faces.install := $(if $(filter yes,$(RUSHMORE_FACES)),always,dev)
