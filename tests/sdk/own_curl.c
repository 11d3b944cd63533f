// SPDX-License-Identifier: BSD-2-Clause
/* own_curl URL: posts with librushmore, and has a function named as libcurl's. */
#include <rushmore/service.h>
#include <stdio.h>

const char *curl_easy_init(void)
{
	return "the app's own";
}

int main(int argc, char **argv)
{
	struct rushmore_reply reply;

	if (argc != 2)
		return 2;
	rushmore_post(argv[1], "/v1/hello", NULL, "", 0, &reply);
	printf("%s, %d\n", curl_easy_init(), reply.http_status);
	return 0;
}
