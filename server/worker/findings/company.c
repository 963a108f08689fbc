#include "worker/findings/company.h"

/* More than the driver's bookkeeping, and less than another context with some data. */
#define UNLISTED_BYTES_OF_A_NEIGHBOUR (128ULL << 20)

enum company company_on_card(const struct card_users *users)
{
    if (users->compute_processes > 1 || users->graphics_processes > 0)
        return COMPANY_PRESENT;
    /* A list that lacks even our own context proves nothing, nor does one that cannot be checked.
     */
    if (users->compute_processes == 0 || !users->knows_unlisted)
        return COMPANY_UNKNOWN;
    /* A process in another container may be hidden from the list, but its memory is not. */
    return users->unlisted_bytes >= UNLISTED_BYTES_OF_A_NEIGHBOUR ? COMPANY_PRESENT : COMPANY_NONE;
}
