// SPDX-License-Identifier: BSD-2-Clause
#include <rushmore.h>

#include "wrong_app.h"

#define TEXT_CASE(number, name, text) \
	case RUSHMORE_##name:         \
		return text;
#define NAME_CASE(number, name, text) \
	case RUSHMORE_##name:         \
		return #name;

const char *rushmore_strerror(enum rushmore_status status)
{
	if (status == RUSHMORE_E_WRONG_APP && rushmore__wrong_app_text())
		return rushmore__wrong_app_text();
	switch (status) {
		RUSHMORE_STATUS_TABLE(TEXT_CASE)
	}
	return "an error that is newer than this library";
}

const char *rushmore_status_name(enum rushmore_status status)
{
	switch (status) {
		RUSHMORE_STATUS_TABLE(NAME_CASE)
	}
	return "E_UNKNOWN";
}
