// SPDX-License-Identifier: BSD-2-Clause
/* The faces service, with any table that a server could seal. */
#include <stdlib.h>
#include <string.h>

#include <rushmore/faces.h>
#include "viewer.h"

#define ROWS 3

struct table {
	struct faces_header header;
	struct faces_row rows[ROWS];
};

static FUZZ_RESET struct fuzz_content loaded;

static enum rushmore_status send(struct fuzz_step *step, uint32_t command,
				 void *args, size_t args_size,
				 struct ch_shared payload)
{
	static const uint8_t service[] = FACES_UUID;
	struct fuzz_request request = {
		.app = fuzz_one_in(step, 32),
		.service = service,
		.command = command,
		.args = args,
		.args_size = args_size,
		.payload = payload.bytes,
		.payload_size = payload.size,
	};
	enum rushmore_status status;

	if (fuzz_one_in(step, 4))
		fuzz_spoil(step, args, args_size);
	status = fuzz_send(&request);
	/* The second app has no right to it, and no row may ever come back. */
	RULE(status || !request.app);
	RULE(status || request.reply.result_size <= sizeof(struct faces_size));
	return status;
}

static void make_text(struct fuzz_step *step, struct faces_text *text)
{
	static const char *const words[] = { "Ada",	  "Zoë Ångström",
					     "Łódź ıİ ſ", "日本 😀",
					     "\xc3",	  "\xed\xa0\x80",
					     "\xc0\x80",  "" };

	for (int line = 0; line < FACES_MAX_LINES; line++) {
		char *out = stpcpy(text->lines[line], FUZZ_PICK(step, words));
		uint8_t code = fuzz_byte(step);

		/* Any character of the font's last six rows. */
		out[0] = (char)(0xc2 + code / 64);
		out[1] = (char)(0x80 + code % 64);
	}
}

static void load(struct fuzz_step *step)
{
	struct table table = { .header = { .magic = FACES_TABLE_MAGIC,
					   .version = FACES_TABLE_VERSION,
					   .columns = 12,
					   .row_count = ROWS } };
	struct rm_content_header *header = &loaded.preamble.header;
	struct faces_load_args args = { .size = sizeof(table) };
	struct ch_shared frame, file;

	table.header.line_count = 1 + fuzz_byte(step) % FACES_MAX_LINES;
	make_text(step, &table.header.unknown);
	for (int row = 0; row < ROWS; row++) {
		table.rows[row].id[0] = (char)('a' + row);
		make_text(step, &table.rows[row].text);
	}
	fuzz_spoil(step, &table, fuzz_one_in(step, 2) ? 12 : sizeof(table));

	*header = (struct rm_content_header){
		.magic = RM_CONTENT_MAGIC,
		.version = RM_CONTENT_VERSION,
		.cipher = RM_CIPHER_CHACHA20_POLY1305,
		.format = fuzz_one_in(step, 16) ? RM_FORMAT_RGB565 :
						  RM_FORMAT_DATA,
		.width = fuzz_one_in(step, 16) ? 8 : sizeof(*table.rows),
		.height = 1 + ROWS,
		.frame_count = 1,
		.slice_count = 1,
	};
	fuzz_grant(&loaded, fuzz_apps[0].head.name);
	fuzz_open(0, &loaded.preamble, loaded.digest, sizeof(loaded.preamble));
	memcpy(args.table, loaded.digest, sizeof(args.table));

	frame = fuzz_seal_frame(&loaded, 0, &table, sizeof(table));
	file.size = sizeof(loaded.preamble) + frame.size;
	file.bytes = calloc(file.size, 1);
	memcpy((uint8_t *)file.bytes + sizeof(loaded.preamble), frame.bytes,
	       frame.size);
	file.size = fuzz_mostly(step, file.size) % (file.size + 1);
	send(step, FACES_LOAD, &args, sizeof(args), file);
	free(frame.bytes);
	free(file.bytes);
}

static void step_faces(struct fuzz_step *step, uint8_t kind)
{
	static const struct ch_shared nothing;
	struct faces_show_args args = { 0 };
	struct rm_view view;

	if (fuzz_disturb(step, kind))
		return;
	if (kind < 24 || !loaded.preamble.header.magic)
		load(step);
	view = fuzz_view(step);
	args.place = (struct faces_place){ fuzz_mostly(step, kind % 3), view.x,
					   view.y };
	memcpy(args.table, loaded.digest, sizeof(args.table));
	args.id[0] = (char)('a' + fuzz_byte(step) % (ROWS + 1));

	if (kind < 144)
		send(step, FACES_SHOW, &args, sizeof(args), nothing);
	else if (kind < 200)
		send(step, FACES_MOVE, &args.place, sizeof(args.place),
		     nothing);
	else
		send(step, FACES_HIDE, &args.place.label, sizeof(uint32_t),
		     nothing);
}

FUZZ_TARGET(service_faces) = {
	"service-faces",
	"the faces service: tables, ids, and the text that it draws",
	fuzz_prepare_sessions,
	step_faces,
};
