// SPDX-License-Identifier: BSD-2-Clause
/* post URL PATH TYPE SIZE: posts that many bytes, and prints what came of it. */
#include <rushmore/service.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	struct rushmore_reply reply;
	enum rushmore_status status;
	size_t size;
	void *body;

	if (argc != 5)
		return 2;
	size = strtoul(argv[4], NULL, 10);
	body = size ? calloc(1, size) : NULL;
	status = rushmore_post(argv[1], argv[2], argv[3], body, size, &reply);
	printf("%s|%d|%s|%s", rushmore_status_name(status), reply.http_status,
	       reply.body, rushmore_service_error());
	free(body);
	return 0;
}
