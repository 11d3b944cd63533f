/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The objects behind rushmore.h. A connection's lock guards it and all that it
 * owns, and a name that ends in _locked needs that lock.
 */
#ifndef RUSHMORE_CLIENT_H
#define RUSHMORE_CLIENT_H

#include <abi/commands.h>
#include <pthread.h>
#include <rushmore.h>
#include <stdatomic.h>

#include "../channel/channel.h"

#define RM_MAX_CORES 4
/* The benchmark tries other sizes. */
#ifndef RM_RING_SLOTS
#define RM_RING_SLOTS 2
#endif

struct rushmore {
	struct rm_channel *channel;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	atomic_uint waiting; /* for the lock; the player gives way to them */
	unsigned int cores;
	struct rushmore_content *contents;
	struct rushmore_surface *surfaces;
	struct rm_last_receipt *last_receipts;
	pthread_t player;
	bool has_player, stopping;
};

struct rushmore_content {
	struct rushmore *rm;
	struct rushmore_content *next;
	unsigned int references; /* the app's, and each surface's */
	struct rm_content_header header;
	struct rushmore_info info;
	int fd; /* -1 if it is in memory */
	const uint8_t *bytes;
	uint64_t size;
	char *url; /* of its service; NULL unless it was fetched */
	bool owes_last_receipt;
	int64_t check_ns; /* when the player next asks if its grant has ended */
};

/* A sealed frame, where the secure world can read it. */
struct rm_slot {
	struct rm_buffer buffer;
	bool full;
	uint32_t frame;
};

struct rm_ring {
	struct rm_slot slots[RM_RING_SLOTS];
	unsigned int newest;
};

struct rushmore_surface {
	struct rushmore *rm;
	struct rushmore_surface *next;
	uint32_t number;
	struct rushmore_content *content;
	struct rm_view view;
	struct rm_ring ring;

	struct rushmore_playback playback;
	bool loop;
	int64_t period_ns; /* 0 for the content's own timing */
	int64_t due_ns; /* when the next frame is */
};

/* connection.c */
void rm_enter(struct rushmore *rm);
void rm_leave(struct rushmore *rm);
/* Calls the default service. payload may be NULL. */
enum rushmore_status rm_command(struct rushmore *rm, enum rm_command command,
				const void *args, size_t args_size,
				const struct rm_payload *payload);
/* The same, for a command that has a result and no payload. */
enum rushmore_status rm_query(struct rushmore *rm, enum rm_command command,
			      const void *args, size_t args_size, void *result,
			      size_t result_size);
bool rm_start_thread(pthread_t *thread, void *(*run)(void *), void *argument);

/* content.c */
enum rushmore_status rm_read_frame(const struct rushmore_content *content,
				   uint32_t frame, void *out, size_t size);
uint64_t rm_file_size(const struct rm_content_header *header);
void rm_describe(struct rushmore_content *source,
		 const struct rm_content_header *header, const uint8_t *digest);
/* Makes content of a described source whose key is open, or drops that key. */
enum rushmore_status rm_adopt(struct rushmore_content *source,
			      struct rushmore_content **content);
void rm_drop_key(struct rushmore_content *content);
/* Of a service's grant. 0 if the secure world cannot say. */
uint64_t rm_ms_left(const struct rushmore_content *content);
void rm_put_content_locked(struct rushmore_content *content);

/* receipt.c */
void rm_send_last_receipt_locked(struct rushmore_content *content);
void rm_await_last_receipts(struct rushmore *rm);

/* ring.c */
struct rm_slot *rm_ring_find(struct rm_ring *ring, uint32_t frame);
/* Reads the frame unless it is there, keeping the one last asked for. */
enum rushmore_status rm_ring_load(struct rm_ring *ring,
				  const struct rushmore_content *content,
				  uint32_t frame, struct rm_slot **slot);
void rm_ring_free(struct rm_ring *ring);

/* frame.c */
enum rushmore_status rm_send_frame_locked(struct rushmore_content *content,
					  struct rm_ring *ring,
					  struct rm_display_args *args);

/* surface.c */
enum rushmore_status rm_show_frame_locked(struct rushmore_surface *surface,
					  uint32_t frame, uint32_t flags);

/* player.c */
void rm_reschedule_locked(struct rushmore_surface *surface);
enum rushmore_status rm_start_player_locked(struct rushmore *rm);
void rm_stop_player(struct rushmore *rm);

#endif
