// SPDX-License-Identifier: BSD-2-Clause
#include "report.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define FARTHEST 1e6
#define LARGEST_EXACT_DOUBLE 0x1p53
#define ANY_OF(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* The first of these keys that is there, in any case, and is not null. */
static json_t *member(json_t *object, const char *const *keys)
{
	const char *key;
	json_t *value;

	for (; *keys; keys++) {
		json_object_foreach(
			object, key,
			value) if (!strcasecmp(key, *keys) &&
				   !json_is_null(value)) return value;
	}
	return NULL;
}

/* A number, in quotes or not; or NAN. */
static double number(json_t *value)
{
	const char *text = json_string_value(value);
	double parsed;
	char *end;

	if (!text)
		return json_is_number(value) ? json_number_value(value) : NAN;
	parsed = strtod(text, &end);
	return end > text && !*end && isfinite(parsed) ? parsed : NAN;
}

static double field(json_t *object, const char *const *keys)
{
	return number(member(object, keys));
}

/* A whole number is compared as one, so 007 and 7.0 are 7, as in the table. */
static void make_plain(const char **text, size_t *length)
{
	size_t digits = strspn(*text, DIGITS);
	const char *rest = *text + digits;

	if (rest[0] == '.' && rest[1] == '0')
		rest += 1 + strspn(rest + 1, "0");
	if (!digits || *rest)
		return;
	for (; digits > 1 && **text == '0'; digits--)
		++*text;
	*length = digits;
}

static const char *parse_id(char *id, json_t *value)
{
	const char *text = json_string_value(value);
	size_t length = json_string_length(value);
	double real = json_real_value(value);

	memset(id, 0, FACES_ID_SIZE);
	if (json_is_integer(value)) {
		snprintf(id, FACES_ID_SIZE, "%lld", json_integer_value(value));
	} else if (json_is_real(value) && real == floor(real) &&
		   fabs(real) < LARGEST_EXACT_DOUBLE) {
		snprintf(id, FACES_ID_SIZE, "%lld", (long long)real);
	} else if (text) {
		make_plain(&text, &length);
		if (length >= FACES_ID_SIZE)
			return "an id is longer than 63 bytes";
		memcpy(id, text, length);
	} else if (value) {
		return "an id is neither text nor a whole number";
	}
	return NULL;
}

static void read_bare_box(struct detection *face, json_t *array, bool corners)
{
	bool four = json_array_size(array) == 4;

	face->x = four ? number(json_array_get(array, 0)) : NAN;
	face->y = number(json_array_get(array, 1));
	face->width =
		number(json_array_get(array, 2)) - (corners ? face->x : 0);
	face->height =
		number(json_array_get(array, 3)) - (corners ? face->y : 0);
}

static void read_named_box(struct detection *face, json_t *box)
{
	face->x = field(box, ANY_OF("x", "left", "x1", "xmin"));
	face->y = field(box, ANY_OF("y", "top", "y1", "ymin"));
	face->width = field(box, ANY_OF("w", "width"));
	face->height = field(box, ANY_OF("h", "height"));
	if (isnan(face->width))
		face->width =
			field(box, ANY_OF("right", "x2", "xmax")) - face->x;
	if (isnan(face->height))
		face->height =
			field(box, ANY_OF("bottom", "y2", "ymax")) - face->y;
}

static const char *parse_face(struct detection *face, json_t *object,
			      bool corners)
{
	json_t *box = member(object, ANY_OF("box", "bbox", "bounding_box",
					    "boundingBox", "rect"));
	json_t *two_points = member(object, ANY_OF("xyxy"));

	if (json_is_array(two_points))
		read_bare_box(face, two_points, true);
	else if (json_is_array(box))
		read_bare_box(face, box, corners);
	else
		read_named_box(face, box ? box : object);
	/* Written so that NAN fails. */
	if (!(fabs(face->x) + fabs(face->y) + face->width + face->height <
		      FARTHEST &&
	      face->width >= 0 && face->height >= 0))
		return "a face has no box such as \"box\": [x, y, width, height]";
	return parse_id(face->id,
			member(object, ANY_OF("id", "person_id", "face_id",
					      "track_id")));
}

static const char *parse_root(struct report *report, json_t *root, bool corners)
{
	json_t *list = json_is_array(root) ?
			       root :
			       member(root, ANY_OF("faces", "detections",
						   "objects", "boxes"));
	const char *problem = NULL;

	report->seconds = field(root, ANY_OF("t", "time"));
	report->frame = field(root, ANY_OF("frame"));
	report->whole = json_is_array(list);
	report->count = report->whole ? json_array_size(list) : 1;
	if (!report->whole)
		return parse_face(report->faces, root, corners);
	if (report->count > MAX_FACES)
		return "it has more than 256 faces";
	for (size_t i = 0; !problem && i < report->count; i++)
		problem = parse_face(&report->faces[i], json_array_get(list, i),
				     corners);
	return problem;
}

/*
 * Python writes NaN and Infinity, which JSON lacks. As empty strings they are
 * still no numbers, and cost the frame nothing if their key is ignored.
 */
static void quote_non_numbers(char *line)
{
	bool quoted = false;

	for (char *at = line; *at; at++) {
		const char *const *word =
			ANY_OF("NaN", "Infinity", "-Infinity");

		for (; !quoted && *word; word++) {
			if (!strncmp(at, *word, strlen(*word))) {
				memset(at, ' ', strlen(*word));
				at[0] = at[1] = '"';
			}
		}
		if (*at == '"')
			quoted = !quoted;
		else if (*at == '\\' && at[1])
			at++;
	}
}

const char *parse_report(struct report *report, char *line, size_t size,
			 bool corners)
{
	static char not_json[2 * JSON_ERROR_TEXT_LENGTH];
	const char *problem;
	json_error_t error;
	json_t *root;

	quote_non_numbers(line);
	root = json_loadb(line, size, 0, &error);
	if (!root) {
		snprintf(not_json, sizeof(not_json),
			 "a line must be one whole JSON value (%s)",
			 error.text);
		return not_json;
	}
	problem = parse_root(report, root, corners);
	json_decref(root);
	return problem;
}
