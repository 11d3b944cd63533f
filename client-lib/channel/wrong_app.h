/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef RUSHMORE__CHANNEL_WRONG_APP_H
#define RUSHMORE__CHANNEL_WRONG_APP_H

/* `granted` is from a grant whose signature the secure world has checked. */
void rushmore__note_wrong_app(const char *granted);
/* About this thread's latest such grant, or NULL. */
const char *rushmore__wrong_app_text(void);

#endif
