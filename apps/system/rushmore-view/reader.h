/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The screen on which one study is read. It is one canvas, so the banner and the picture
 * reach the panel together, and it is always sent whole, so Linux cannot tell what changed.
 */
#ifndef VIEW_READER_H
#define VIEW_READER_H

#include <rushmore/study.h>

#include "../../ui/controls.h"

#define BANNER ((struct box){ 0, 0, WIDTH, 64 })
#define BACK_BUTTON ((struct box){ 12, 10, 120, 44 })
#define STRIP ((struct box){ 0, 64, 144, 672 })
#define STRIP_PITCH 134
#define PANES ((struct box){ 144, 64, 1136, 672 })
#define TOOLBAR ((struct box){ 0, 736, WIDTH, 64 })
#define SCROLLBAR_WIDTH 32
#define MAX_MARKS 64

/* In the toolbar's order. */
enum button {
	SCROLL,
	PAN,
	WINDOW,
	PRESETS,
	RULER,
	ANGLE,
	REGION,
	CLEAR,
	FIT,
	ONE_TO_ONE,
	ROTATE,
	FLIP,
	INVERT,
	RESET,
	PLAY,
	COMPARE,
	LINK,
	BUTTONS
};

struct pane {
	struct box box;
	const struct rushmore_series *series;
	struct rushmore_look look;
	bool is_fitted; /* so it is fitted again when it turns or changes size */
	bool is_stale, is_sharp;
	unsigned int painted_frame;
};

/* A measurement, on one image. */
struct mark {
	enum button kind;
	unsigned int series, frame;
	struct rushmore_place places[3];
	int count; /* an angle has 2 until its second arm is drawn */
	char result[96];
};

enum grip {
	NO_GRIP,
	ON_BUTTON,
	ON_STRIP,
	ON_MENU,
	ON_SCROLLBAR,
	ON_PICTURE,
	ON_MARK,
	PINCHING,
	AFTER_PINCH
};

struct gesture {
	enum grip grip;
	unsigned int fingers; /* a bit for each that is down */
	struct rushmore_point landed[2], at[2];
	bool has_moved;
	/* As they were when it began. */
	struct rushmore_look look;
	int strip_scroll;
	struct mark before; /* with a count of 0 if it is new */

	struct mark *mark;
	int place; /* which of the mark's it holds */
};

struct reader {
	struct window *window;
	struct rushmore_study *study;
	bool has_worklist, wants_worklist;
	enum rushmore_status
		status; /* the first failure, after which nothing is shown */

	struct pane panes[2];
	int pane_count, active;
	enum button tool;
	bool is_linked, is_playing, has_menu;
	double due; /* when the cine's next frame is */
	int strip_scroll;
	bool is_strip_stale, is_toolbar_stale;

	struct mark marks[MAX_MARKS];
	int mark_count;
	struct gesture gesture;
};

/* reader.c */
void reader_open(struct reader *reader, struct window *window,
		 struct rushmore_study *study, bool has_worklist);
/* Brings the panel up to date. Unless `is_resting`, a picture may be coarse for now. */
void reader_present(struct reader *reader, bool is_resting);
bool reader_is_sharp(const struct reader *reader);
void reader_play(struct reader *reader, double now);
/* Keeps the first failure, and returns whether there has been none. */
bool succeeds(struct reader *reader, enum rushmore_status status);
struct pane *active_pane(struct reader *reader);
void show_series(struct reader *reader, struct pane *pane, unsigned int series);
void show_frame(struct reader *reader, unsigned int frame);
void set_pane_count(struct reader *reader, int count);
void follow_link(struct reader *reader, int step);
void fit(struct reader *reader, struct pane *pane);
/* What scrolling moves through: the slices of a volume, or else all of the frames. */
unsigned int stack_depth(const struct rushmore_series *series);

/* gestures.c */
void reader_touch(struct reader *reader, const struct rushmore_touch *touch);

/* tools.c */
struct window_setting {
	double level, width;
};

struct box button_box(enum button button);
void press(struct reader *reader, enum button button);
void draw_toolbar(struct reader *reader);
void draw_menu(struct reader *reader);
void choose_from_menu(struct reader *reader, struct rushmore_point at);
struct window_setting window_of(struct reader *reader,
				const struct rushmore_look *look);
void set_window(struct reader *reader, struct window_setting setting);

/* pane.c */
struct box picture_box(const struct reader *reader, const struct pane *pane);
struct box scrollbar_box(const struct pane *pane);
struct rushmore_target target_in(const struct canvas *canvas, struct box box);
struct rushmore_place place_under(const struct reader *reader,
				  const struct pane *pane,
				  const struct rushmore_look *look, double x,
				  double y);
void draw_pane(struct reader *reader, struct pane *pane, bool is_quick);
/* On black, so that it can be read over any picture. `x` is where it is aligned. */
void draw_note(struct canvas *canvas, int x, int y, struct type type,
	       const char *format, ...) __attribute__((format(printf, 5, 6)));
/* Enough places for a value of that size. */
int decimals_for(double value);

/* marks.c */
void begin_mark(struct reader *reader, struct rushmore_point at);
void move_mark(struct reader *reader, struct rushmore_point at);
void end_mark(struct reader *reader, bool is_kept);
void clear_marks(struct reader *reader);
void draw_marks(struct reader *reader, const struct pane *pane,
		struct canvas *canvas);

/* chrome.c */
void draw_subject(struct canvas *canvas, struct box box,
		  const struct rushmore_subject *subject);
void draw_banner(struct reader *reader);
void draw_strip(struct reader *reader);

#endif
