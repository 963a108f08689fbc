/* Checking that a database is ours, and bringing it up to date. Each function that returns false
 * has added the cause and a remedy to *error. */
#pragma once

#include "base/text.h"

#include <sqlite3.h>

/* Refuses a damaged file, and applies the migrations that a sound one lacks. */
bool schema_migrate(sqlite3 *db, const char *path, struct text *error);

/* Whether the file can be read as it is. */
bool schema_is_current(sqlite3 *db, const char *path, struct text *error);
