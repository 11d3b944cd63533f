// SPDX-License-Identifier: BSD-2-Clause
/* Which layer of a scene is seen where. */
#include "scene.h"

const struct rm_layer *rm_scene_top(const struct rm_scene *scene, uint64_t time,
				    struct rm_rect *cell)
{
	for (size_t i = scene->count; i--;) {
		const struct rm_layer *layer = &scene->layers[i];
		struct rm_rect part = rm_rect_overlap(layer->visible, *cell);

		if (layer->ends <= time || rm_rect_is_empty(part))
			continue;
		if (part.top > cell->top) {
			cell->bottom = part.top;
		} else if (part.left > cell->left) {
			cell->bottom = part.bottom;
			cell->right = part.left;
		} else {
			*cell = part;
			return layer;
		}
	}
	return NULL;
}

uint32_t rm_scene_uncovered(const struct rm_scene *scene,
			    const struct rm_layer *layer)
{
	struct rm_rect cell = layer->visible;
	uint32_t pixels = 0;

	/* In bands, each as tall as the shortest cell across it. */
	while (cell.top < layer->visible.bottom) {
		uint32_t width = 0;

		cell.bottom = layer->visible.bottom;
		for (cell.left = layer->visible.left;
		     cell.left < layer->visible.right; cell.left = cell.right) {
			cell.right = layer->visible.right;
			if (rm_scene_top(scene, 0, &cell) == layer)
				width += (uint32_t)(cell.right - cell.left);
		}
		pixels += width * (uint32_t)(cell.bottom - cell.top);
		cell.top = cell.bottom;
	}
	return pixels;
}
