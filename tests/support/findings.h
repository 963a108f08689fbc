/* What the tests of the probes' findings share. They need no worker and no GPU. */
#pragma once

#include "support/document.h"
#include "worker/findings/result.h"

/* An empty result of a probe that was given no parameters. */
struct result findings_start(const char *probe);

/* Fails the test unless the run is as conclusive as stated, and its verdict holds the words. */
void findings_expect(const json_t *run, bool conclusive, const char *words);

/* The teardown of a test that keeps its run in *state. */
int findings_free(void **state);
