/* What the handlers of every resource share. */
#pragma once

#include "contract/launch_json.h"
#include "daemon/http/http.h"
#include "daemon/store/store.h"

#define API_ROOT "/api/v1"

/* The context of every call. */
struct api {
    struct store *store;
    struct inventory *inventory;
    struct queue *queue;
};

static inline struct api *api_of(const struct http_call *call)
{
    return call->context;
}

/* True for STORE_OK. Otherwise sets the problem; STORE_NOT_FOUND is a 404 that says `missing`,
 * which may be NULL where that cannot happen. */
bool api_stored(struct http_call *call, enum store_status status, const struct sentence *missing);

/* Resolves device:N among this host's GPUs. */
struct device_finder api_devices(const struct http_call *call);

/* Reads a launch in which `gpu` may be one of this host's devices. */
bool api_read_scenario(struct http_call *call, const json_t *object, struct scenario *scenario);
