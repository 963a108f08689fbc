/* A source's uses of its shared arrays: those to choose from, and those that a fix leaves out. */
#pragma once

#include "answer/conflicts_study.h"

json_t *conflicts_subscripts_to_json(const struct study *study);

/* Adds a sentence if the array has uses that are not listed, and that the cure would break. */
void conflicts_say_unlisted(const struct language *language, const struct study *study,
                            const struct variable *array, const struct cure *cure,
                            struct text *message);
