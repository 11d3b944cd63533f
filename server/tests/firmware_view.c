// SPDX-License-Identifier: BSD-2-Clause
/* Prints what the firmware's own definitions make of standard input. */
#include <abi/content.h>
#include <abi/manifest.h>
#include <abi/policy.h>

#include <stdio.h>
#include <string.h>

static union {
	uint8_t bytes[16 << 20];
	struct rm_manifest manifest;
	struct rm_content_preamble content;
	struct {
		struct rm_policy head;
		struct rm_policy_rule rules[RM_POLICY_MAX_RULES];
	} policy;
} input;

static void view_manifest(const struct rm_manifest *m, size_t size)
{
	static const uint8_t default_service[] = RM_DEFAULT_SERVICE_UUID;

	printf("%d %s %u %u %u %u\n",
	       m->magic == RM_MANIFEST_MAGIC &&
		       m->version == RM_MANIFEST_VERSION,
	       m->name, m->app_version, m->flags, m->entry, m->gate);
	printf("%u,%u,%u,%u %u %u %d %zu\n", m->area_x, m->area_y,
	       m->area_width, m->area_height, m->max_surfaces, m->service_count,
	       !memcmp(m->services[1], default_service, RM_UUID_SIZE),
	       RM_MANIFEST_PAGES(size));
	for (unsigned int i = 0; i < m->segment_count; i++)
		printf("%u,%u,%u\n", m->segments[i].address,
		       m->segments[i].pages, m->segments[i].kind);
}

static void view_policy(const struct rm_policy *head,
			const struct rm_policy_rule *rules, size_t size)
{
	printf("%d %llu\n",
	       head->magic == RM_POLICY_MAGIC &&
		       head->version == RM_POLICY_VERSION &&
		       size == RM_POLICY_SIZE(head->rule_count),
	       (unsigned long long)head->serial);
	for (unsigned int i = 0; i < head->rule_count; i++)
		printf("%s,%u,%d\n", rules[i].name, rules[i].min_version,
		       rules[i].flags == RM_POLICY_REVOKED);
}

static void view_content(const struct rm_content_preamble *content, size_t size)
{
	const struct rm_content_header *h = &content->header;
	const struct rm_grant *grant = &content->grant;

	printf("%d %u %u %ux%u %u %u,%u %u\n",
	       h->magic == RM_CONTENT_MAGIC &&
		       h->version == RM_CONTENT_VERSION &&
		       size - sizeof(*content) ==
			       h->frame_count * rm_sealed_frame_size(h),
	       h->cipher, h->format, h->width, h->height, h->frame_count,
	       h->window_low, h->window_high, h->slice_count);
	printf("%d %s\n",
	       grant->magic == RM_GRANT_MAGIC &&
		       grant->version == RM_GRANT_VERSION && grant->one == 1,
	       grant->app);
}

int main(int argc, char **argv)
{
	size_t size = fread(&input, 1, sizeof(input), stdin);

	if (argc != 2)
		return 2;
	if (!strcmp(argv[1], "manifest"))
		view_manifest(&input.manifest, size);
	else if (!strcmp(argv[1], "policy"))
		view_policy(&input.policy.head, input.policy.rules, size);
	else
		view_content(&input.content, size);
	return 0;
}
