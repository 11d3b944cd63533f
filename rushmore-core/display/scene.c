// SPDX-License-Identifier: BSD-2-Clause
/* Which layer of a scene is seen where. */
#include "scene.h"

const struct core_layer *core_scene_top(const struct core_scene *scene,
					uint64_t time, struct core_rect *cell)
{
	for (size_t i = scene->count; i--;) {
		const struct core_layer *layer = &scene->layers[i];
		struct core_rect part =
			core_rect_overlap(layer->visible, *cell);

		if (layer->ends <= time || core_rect_is_empty(part))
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

uint32_t core_scene_uncovered(const struct core_scene *scene,
			      const struct core_layer *layer)
{
	struct core_rect cell = layer->visible;
	uint32_t pixels = 0;

	/* In bands, each as tall as the shortest cell across it. */
	while (cell.top < layer->visible.bottom) {
		uint32_t width = 0;

		cell.bottom = layer->visible.bottom;
		for (cell.left = layer->visible.left;
		     cell.left < layer->visible.right; cell.left = cell.right) {
			cell.right = layer->visible.right;
			if (core_scene_top(scene, 0, &cell) == layer)
				width += (uint32_t)(cell.right - cell.left);
		}
		pixels += width * (uint32_t)(cell.bottom - cell.top);
		cell.top = cell.bottom;
	}
	return pixels;
}
