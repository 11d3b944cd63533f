/* SPDX-License-Identifier: BSD-2-Clause */
/* Every result that an app can get. A number never changes its meaning. */
#ifndef RUSHMORE_STATUS_H
#define RUSHMORE_STATUS_H

/* clang-format off */
#define RUSHMORE_STATUS_TABLE(X) \
	X(0, OK, "success") \
	/* 1-19: why a process has no session */ \
	X(1, E_NOT_ATTESTED, "this process is not attested") \
	X(2, E_UNSIGNED, "the app has no manifest; sign it with rushmore sign-app") \
	X(3, E_BAD_MANIFEST, "the app's manifest is malformed or of a newer version") \
	X(4, E_BAD_SIGNATURE, "the signature is not from this device's deployment") \
	X(5, E_CODE_CHANGED, "a code or read-only page differs from the signed app") \
	X(6, E_DATA_CHANGED, "the initial data differs from the signed app") \
	X(7, E_FOREIGN_CODE, "the process ran code that is not in its manifest") \
	X(8, E_CONTEXT_CHANGED, "the kernel changed where or how a thread resumes") \
	X(9, E_REVOKED, "the app has been revoked") \
	X(10, E_TOO_OLD, "the app's version is below the deployment's minimum") \
	X(11, E_FORBIDDEN_CODE, "the app's code holds a write to an MMU register") \
	X(12, E_TOO_MANY_APPS, "too many attested apps or pages; end one and retry") \
	X(13, E_TOO_MANY_THREADS, "the app has too many threads") \
	/* 20-39: the channel */ \
	X(20, E_BAD_MAC, "the request's MAC is wrong") \
	X(21, E_REPLAY, "the request's counter was already used, or is too old") \
	X(22, E_BAD_REPLY, "the reply is not from the secure world") \
	X(23, E_BAD_REQUEST, "the request is malformed") \
	X(24, E_NO_DEVICE, "cannot reach the secure world through /dev/tee0") \
	X(25, E_NO_SHARED_MEMORY, "the pool shared with the secure world is full") \
	X(26, E_COUNTER_SPENT, "the session has used its last counter; restart the app") \
	X(27, E_BAD_POLICY, "the revocation list is malformed or of a newer version") \
	X(28, E_STALE_POLICY, "the revocation list is older than the one in force") \
	X(29, E_INTERNAL, "the secure world ran out of memory, or its hardware failed") \
	X(30, E_NO_MEMORY, "the app ran out of memory") \
	/* 40 and up: content and the display */ \
	X(40, E_NO_SERVICE, "no such service")
/* clang-format on */

#define RUSHMORE_STATUS_ENUM(number, name, text) RUSHMORE_##name = (number),
enum rushmore_status { RUSHMORE_STATUS_TABLE(RUSHMORE_STATUS_ENUM) };
#undef RUSHMORE_STATUS_ENUM

#endif
