/* The shapes of the worker's documents. Each function returns the name of the first member that
 * is missing or malformed, or NULL. Members that are not known here are allowed. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

const char *run_document_fault_in_devices(const json_t *document);
const char *run_document_fault_in_readings(const json_t *document);

/* The document of a run. That of "all" has its parts in `results`. */
const char *run_document_fault_in_result(const json_t *document);

/* One such part: a result, or {probe, parameters, error}. */
const char *run_document_fault_in_part(const json_t *part);

/* Removes from a sound result every member that is not known here. */
void run_document_trim_result(json_t *document);

/* Takes the plots of an unknown kind or scale out of a result that has not been checked yet, and
 * lists their titles in its `omitted_plots`. */
void run_document_omit_later_plots(json_t *document);

/* A later release raises the format only for a change that we could not read. */
bool run_document_have_later_format(const json_t *document);
