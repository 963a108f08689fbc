/* A report's inputs. They are taken from the canonical content, member by member, so a new field
 * is stated without being listed here. Its label is the sentence page.field.NAME, or else NAME. */
#pragma once

#include "model/launch.h"
#include "report/describe.h"

/* Adds every member but those in `except`, which ends with NULL. */
void inputs_add_members(const struct describer *d, const json_t *content,
                        const char *const *except);

/* Adds the GPU's name and, for a device, whatever its compute capability does not imply. */
void inputs_add_gpu(const struct describer *d, const json_t *gpu);

/* Adds the fields that are not at their defaults, and the opt-in if the launch depends on it. */
void inputs_add_launch(const struct describer *d, const struct launch *launch, bool needs_opt_in);
