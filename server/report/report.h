/* One description of a saved answer, from which every format is written. */
#pragma once

#include "report/describe.h"

/* A new object for a share as the API gives it. Every text in it is plain, in the reader's
 * language, and may hold anything that a user wrote; only `note` and `code` hold line breaks.
 * A member that is absent counts as empty.
 *
 *   title     the user's, or else one for its kind; never empty
 *   note      may be empty
 *   url
 *   subject   one short line on what was asked: the GPU and the launch, say
 *   figure    the headline number as text, such as "62.5%"; may be empty
 *   caption   what the figure measures
 *   answer    one or two sentences
 *   is_bad    whether the answer is a failure or a conflict
 *   reasons   [text]
 *   cautions  [text]; no format gives the reasons' advice without them
 *   working   [text]: the arithmetic behind the answer, and what it assumes
 *   inputs    [[label, value]]; with `code`, enough to get the same answer again
 *   code      may be empty; the user's own source
 *   table     null, or {columns: [text], rows: [[text]], more: text}; `more` says what was left out
 *   chart     null, or {title, bars: [{label, share (0 to 1), text, is_marked}], more} with 1 to 8
 *             bars,
 *             or {title, plot} with a line plot of a run */
json_t *report_of(const struct language *language, const json_t *share, const char *title_key,
                  describe_function *describe);
