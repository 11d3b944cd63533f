// SPDX-License-Identifier: BSD-2-Clause
/* Text that the sealer has set. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "study.h"

enum rushmore_status rushmore__load_label(struct rushmore_content *content,
					  const struct rm_study_label *record,
					  struct rushmore_label *label)
{
	const size_t area = (size_t)record->width * record->height;
	uint8_t *bytes;

	if (MAX(record->width, record->height) > RM_STUDY_MAX_LABEL ||
	    record->text_size > RM_STUDY_MAX_TEXT)
		return RUSHMORE_E_BAD_STUDY;
	bytes = calloc(1, area + record->text_size + 1);
	if (!bytes)
		return RUSHMORE_E_NO_MEMORY;
	*label = (struct rushmore_label){ (char *)bytes + area, bytes,
					  record->width, record->height };
	return rushmore__read_all(content, record->offset, bytes,
				  area + record->text_size);
}

enum rushmore_status
rushmore__load_subject(struct rushmore_content *content,
		       const struct rm_study_subject *record,
		       struct rushmore_subject *subject)
{
	RUSHMORE__COPY_TEXT(subject->born, record->born);
	RUSHMORE__COPY_TEXT(subject->date, record->date);
	RUSHMORE__COPY_TEXT(subject->sex, record->sex);
	RUSHMORE__COPY_TEXT(subject->modality, record->modality);
	return rushmore__load_label(content, &record->name, &subject->name) ?:
		       rushmore__load_label(content, &record->id, &subject->id) ?:
		       rushmore__load_label(content, &record->description,
					    &subject->description);
}

void rushmore__free_label(struct rushmore_label *label)
{
	free((void *)label->ink);
}

void rushmore__free_subject(struct rushmore_subject *subject)
{
	rushmore__free_label(&subject->name);
	rushmore__free_label(&subject->id);
	rushmore__free_label(&subject->description);
}

static uint32_t blend(uint32_t under, uint32_t ink, uint32_t in_256ths)
{
	const uint32_t rest = 256 - in_256ths;
	const uint32_t outer = (under & 0xff00ff) * rest +
			       (ink & 0xff00ff) * in_256ths + 0x800080;
	const uint32_t green =
		(under & 0xff00) * rest + (ink & 0xff00) * in_256ths + 0x8000;

	return (outer >> 8 & 0xff00ff) | (green >> 8 & 0xff00);
}

void rushmore_paint_label(const struct rushmore_label *label, uint32_t ink,
			  const struct rushmore_target *target, int x, int y)
{
	const int first = MAX(-x, 0),
		  end = MIN(label->width, target->width - x);

	for (int row = MAX(-y, 0); row < MIN(label->height, target->height - y);
	     row++) {
		const uint8_t *from = label->ink + row * label->width;
		uint32_t *to = target->pixels + (y + row) * target->stride;

		for (int i = first; i < end; i++)
			if (from[i])
				to[x + i] = blend(to[x + i], ink,
						  from[i] + (from[i] >> 7));
	}
}
