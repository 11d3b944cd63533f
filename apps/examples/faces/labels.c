// SPDX-License-Identifier: BSD-2-Clause
#include "labels.h"

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../../ui/controls.h"

#define GAP 14

static enum rushmore_status invoke(struct labels *labels, uint32_t command,
				   const void *args, size_t size)
{
	struct rushmore_call call = { FACES_UUID, command, args,
				      .args_size = size };

	return rushmore_invoke(labels->rm, &call);
}

static void map_file(const char *path, struct rushmore_call *call)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct stat status;

	if (fd < 0 || fstat(fd, &status))
		err(EXIT_FAILURE, "%s", path);
	call->payload_size = (size_t)status.st_size;
	call->payload =
		mmap(NULL, call->payload_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (call->payload == MAP_FAILED)
		err(EXIT_FAILURE, "%s", path);
	close(fd);
}

void labels_load(struct labels *labels, struct rushmore *rm, const char *path)
{
	struct faces_load_args args;
	struct rushmore_call call = { FACES_UUID, FACES_LOAD, &args,
				      .args_size = sizeof(args) };
	enum rushmore_status status = RUSHMORE_E_WRONG_KIND;
	const struct rushmore_info *info;
	struct rushmore_content *table;

	check(rushmore_open(rm, path, &table), path);
	info = rushmore_get_info(table);
	memcpy(args.table, info->digest, sizeof(args.table));
	args.size = info->width * info->height;
	if (info->format == RUSHMORE_DATA) {
		map_file(path, &call);
		status = rushmore_invoke(rm, &call);
		munmap((void *)call.payload, call.payload_size);
	}
	if (status == RUSHMORE_E_WRONG_KIND)
		errx(EXIT_FAILURE,
		     "%s is not a table of names; make one with rushmore seal-faces",
		     path);
	check(status, path);
	rushmore_close(table);

	*labels = (struct labels){ .rm = rm };
	memcpy(labels->table, args.table, sizeof(args.table));
	memcpy(&labels->size, call.result, sizeof(labels->size));
}

/* On the face's right; or on its left, if only that has room. */
static struct box beside(struct box face, struct faces_size size)
{
	int right = VIEW.x + VIEW.width - size.width;
	int x = face.x + face.width + GAP;

	if (x > right)
		x = face.x - GAP - size.width;
	return (struct box){ clamp(x, VIEW.x, right),
			     clamp(face.y, VIEW.y,
				   VIEW.y + VIEW.height - size.height),
			     size.width, size.height };
}

static bool needs_label(const struct face *face)
{
	return face->id[0] && !face->muted && overlap(face->box, VIEW).width;
}

static void hide_unused(struct labels *labels, struct crowd *crowd, bool wanted)
{
	uint32_t used = 0;

	for (size_t i = 0; i < crowd->count; i++) {
		struct face *face = &crowd->faces[i];

		if (!wanted || !needs_label(face))
			face->label = NO_LABEL;
		if (face->label != NO_LABEL)
			used |= 1U << face->label;
	}
	for (uint32_t label = 0; label < FACES_MAX_LABELS; label++)
		if ((labels->shown & ~used) >> label & 1)
			check(invoke(labels, FACES_HIDE, &label, sizeof(label)),
			      "a label");
	labels->shown = used;
}

static void follow(struct labels *labels, struct face *face)
{
	struct box box = beside(face->box, labels->size);
	bool is_new = face->label == NO_LABEL;
	int label = is_new ? __builtin_ctz(~labels->shown) : face->label;
	struct faces_show_args args = { .place = { label, box.x, box.y } };
	enum rushmore_status status = RUSHMORE_OK;

	if (label >= FACES_MAX_LABELS)
		return;
	memcpy(args.table, labels->table, sizeof(args.table));
	memcpy(args.id, face->id, sizeof(args.id));
	if (is_new)
		status = invoke(labels, FACES_SHOW, &args, sizeof(args));
	else if (memcmp(&box, &face->label_box, sizeof(box)) != 0)
		status = invoke(labels, FACES_MOVE, &args.place,
				sizeof(args.place));

	/* Behind another app's picture, it is hidden until it moves on. */
	if (status == RUSHMORE_E_OCCUPIED) {
		labels->shown &= ~(1U << label);
		face->label = NO_LABEL;
		return;
	}
	check(status, "a label");
	labels->shown |= 1U << label;
	face->label = label;
	face->label_box = box;
}

void labels_follow(struct labels *labels, struct crowd *crowd, bool wanted)
{
	hide_unused(labels, crowd, wanted);
	for (size_t i = 0; wanted && i < crowd->count; i++)
		if (needs_label(&crowd->faces[i]))
			follow(labels, &crowd->faces[i]);
}
