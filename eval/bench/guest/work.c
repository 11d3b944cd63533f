// SPDX-License-Identifier: BSD-2-Clause
/* Memory, files, and Debian's builds of SQLite and zlib. It runs shielded, and unsigned. */
#include <err.h>
#include <fcntl.h>
#include <gate/call.h>
#include <sqlite3.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "measure.h"

#define PAGE 4096
#define PAGES 1024
#define PIECE 0x10000
#define PIECES 16
#define TEXT "work.txt"
#define PACKED "work.gz"
#define DATABASE "work.db"

static char piece[PIECE];
static int text;
static volatile char *pages;

static void write_text(void)
{
	FILE *file = fopen(TEXT, "w");

	for (unsigned int row = 0; file && ftell(file) < PIECES * PIECE; row++)
		fprintf(file, "%u,bed %u,pulse %u\n", row, row % 37,
			60 + row * row % 41);
	if (!file || fclose(file) || (text = open(TEXT, O_RDONLY)) < 0)
		err(1, TEXT);
}

static void read_piece(void)
{
	if (read(text, piece, PIECE) != PIECE)
		err(1, TEXT);
}

static void read_text(void)
{
	lseek(text, 0, SEEK_SET);
	for (int i = 0; i < PIECES; i++)
		read_piece();
}

static void pack_text(void)
{
	gzFile packed = gzopen(PACKED, "wb");

	lseek(text, 0, SEEK_SET);
	for (int i = 0; i < PIECES; i++) {
		read_piece();
		gzwrite(packed, piece, PIECE);
	}
	if (gzclose(packed))
		errx(1, "zlib failed");
}

static void use_database(void)
{
	static const char script[] =
		"CREATE TABLE pulse(id INTEGER PRIMARY KEY, bed, note);"
		"WITH RECURSIVE n(i) AS (VALUES(1) UNION ALL SELECT i + 1 FROM n WHERE i < 10000)"
		" INSERT INTO pulse SELECT i, i * i % 97, printf('reading %d', i * 7919 % 10007) FROM n;"
		"CREATE INDEX by_note ON pulse(note);"
		"UPDATE pulse SET bed = bed + 1 WHERE id % 10 = 0;"
		"SELECT bed, count(*), max(note) FROM pulse GROUP BY bed;"
		"DELETE FROM pulse WHERE note < 'reading 3';";
	sqlite3 *database;

	unlink(DATABASE);
	if (sqlite3_open(DATABASE, &database) ||
	    sqlite3_exec(database, script, NULL, NULL, NULL) ||
	    sqlite3_close(database))
		errx(1, "SQLite: %s", sqlite3_errmsg(database));
}

static void map_pages(void)
{
	pages = mmap(NULL, PAGES * PAGE, PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (pages == MAP_FAILED)
		err(1, "mmap");
}

/* The shield zeroes a page when it is freed, so the unmapping counts too. */
static void touch_pages(void)
{
	map_pages();
	for (int i = 0; i < PAGES * PAGE; i += PAGE)
		pages[i] = 1;
	munmap((void *)pages, PAGES * PAGE);
}

int main(void)
{
	uint32_t session;

	write_text();
	report("read_piece", cost_of(read_text, 4) / PIECES);
	report("touch", cost_of(touch_pages, 1) / PAGES);
	report("sqlite", cost_of(use_database, 1));
	report("gzip", cost_of(pack_text, 1));
	report("attested", rm_gate_session(&session) == RM_GATE_OK);
	return unlink(TEXT) | unlink(PACKED) | unlink(DATABASE);
}
