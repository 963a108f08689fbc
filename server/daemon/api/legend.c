#include "daemon/api/legend.h"

#include <stdio.h>

json_t *legend_say(const struct language *language, const char *topic, const char *name,
                   const char *part)
{
    char key[128];

    snprintf(key, sizeof key, "%s.%s%s%s", topic, name, part ? "." : "", part ? part : "");
    return language_say_json(language, PHRASE(key));
}
