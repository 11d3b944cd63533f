/* SPDX-License-Identifier: GPL-2.0 */
/* What the flash says of images, and the watchdog that ends a trial. */
#ifndef TRIALS_H
#define TRIALS_H

/* The version of the newest image that has proved good. False if the flash fails. */
bool read_floor(u32 *floor);

/* Counts a start of that image, and starts the watchdog. False if it has had its turns. */
bool begin_trial(u32 version);

#endif
