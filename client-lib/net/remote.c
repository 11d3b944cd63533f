// SPDX-License-Identifier: BSD-2-Clause
#include "remote.h"

#include <abi/study.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "explain.h"
#include "http.h"
#include "meant.h"

struct rushmore__remote {
	struct rm_stripes_request run; /* the last one */
	size_t size; /* of what has come of it */
	uint8_t sealed[RM_STUDY_MAX_RUN][RM_SEALED_STRIPE_SIZE];
};

static enum rushmore_status wrong_size(void)
{
	return rushmore__explain(
		RUSHMORE_E_NETWORK,
		"the service did not send the stripes that were asked for");
}

static enum rushmore_status receive(void *context, const void *bytes,
				    size_t size)
{
	struct rushmore__remote *remote = context;

	if (size > remote->run.count * RM_SEALED_STRIPE_SIZE - remote->size)
		return wrong_size();
	memcpy((uint8_t *)remote->sealed + remote->size, bytes, size);
	remote->size += size;
	return RUSHMORE_OK;
}

static enum rushmore_status download_run(struct rushmore_content *content,
					 uint32_t first)
{
	struct rushmore__remote *remote = content->remote;
	const struct rushmore__http_request request = {
		content->url, "/v1/stripes",	   "application/octet-stream",
		&remote->run, sizeof(remote->run), NULL
	};
	const uint64_t end = howmany(
		MIN(content->wanted_to, content->info.size), RM_STRIPE_SIZE);
	enum rushmore_status status;

	remote->run.first = first;
	remote->run.count =
		end > first ? MIN(end - first, RM_STUDY_MAX_RUN) : 1;
	remote->size = 0;
	rushmore__clear_explanation();
	rushmore__mean_writes(true);
	status = rushmore__http_stream(&request, receive, remote);
	rushmore__mean_writes(false);
	if (!status && remote->size < remote->run.count * RM_SEALED_STRIPE_SIZE)
		status = wrong_size();
	if (status)
		remote->run.count = 0;
	return status;
}

static enum rushmore_status download_locked(struct rushmore_content *content,
					    uint32_t frame, void *out)
{
	struct rushmore__remote *remote = content->remote;
	const enum rushmore_status status =
		frame - remote->run.first < remote->run.count ?
			RUSHMORE_OK :
			download_run(content, frame);

	if (!status)
		memcpy(out, remote->sealed[frame - remote->run.first],
		       RM_SEALED_STRIPE_SIZE);
	return status;
}

enum rushmore_status rushmore__leave_remote(struct rushmore_content *source)
{
	source->remote = calloc(1, sizeof(*source->remote));
	if (!source->remote)
		return RUSHMORE_E_NO_MEMORY;
	memcpy(source->remote->run.content, source->info.digest,
	       RM_DIGEST_SIZE);
	source->download_locked = download_locked;
	source->size = rushmore__file_size(&source->header);
	return RUSHMORE_OK;
}
