/* Lets a stored document be read in any language. The document holds plain English, and beside it
 * a phrasebook: an object that maps each such text to the sentences that made it, as
 * [{key, values}]. A text whose keys have since left the catalogue stays as it was stored. */
#pragma once

#include "base/language.h"

/* Says the sentences in English as one new JSON string, and records them in the phrasebook. */
json_t *phrasebook_say(json_t *phrasebook, const struct sentence *sentences, size_t count);

/* Replaces, in place, every string under the document that the phrasebook knows. */
void phrasebook_translate(const json_t *phrasebook, const struct language *language,
                          json_t *document);

/* A sentence's values as a new object. */
json_t *phrasebook_values_to_json(const struct sentence *sentence);

/* The sentence for a key and such an object. It borrows from both. */
struct sentence phrasebook_sentence(const char *key, const json_t *values);
