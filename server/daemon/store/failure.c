#include "daemon/store/failure.h"

#include <errno.h>

int failure_cause(sqlite3 *db)
{
    bool no_room = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
    int code = sqlite3_errcode(db);

    if (sqlite3_extended_errcode(db) == SQLITE_READONLY_ROLLBACK)
        return SQLITE_READONLY_ROLLBACK;
    if (no_room && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN))
        return SQLITE_FULL;
    return code == SQLITE_NOTADB ? SQLITE_CORRUPT : code;
}

const char *failure_remedy(int cause)
{
    switch (cause) {
    case SQLITE_CORRUPT:
        return "restore it from a backup, or name another file with --db";
    case SQLITE_BUSY:
        return "close the program that has it locked, or name another file with --db";
    case SQLITE_FULL:
        return "free some space on its disk, or name another file with --db";
    case SQLITE_READONLY_ROLLBACK:
        return "a write was cut off, so start once without --read-only to undo it";
    case SQLITE_NOMEM:
        return "allow this program more memory";
    case SQLITE_ERROR:
        return "report this as a fault of warpfit, with the release of SQLite on this host";
    default:
        return "make it readable and, unless --read-only, it and its folder writable, "
               "or name another file with --db";
    }
}

bool failure_explain(sqlite3 *db, const char *path, struct text *error)
{
    const char *remedy = failure_remedy(failure_cause(db));

    text_add_format(error, "cannot use the database %s (%s); %s", path, sqlite3_errmsg(db), remedy);
    return false;
}
