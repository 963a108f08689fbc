/* Why SQLite refused something, and what to do about it. */
#pragma once

#include "base/text.h"

#include <sqlite3.h>

/* The result code of the call that just failed on this thread. A quota or a limit on file size
 * counts as SQLITE_FULL. */
int failure_cause(sqlite3 *db);

const char *failure_remedy(int cause);

/* Adds that call's cause and its remedy to *error, and returns false. */
bool failure_explain(sqlite3 *db, const char *path, struct text *error);
