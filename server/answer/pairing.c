#include "answer/pairing.h"

#include "answer/verdict.h"
#include "base/task.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

/* nvcc names an anonymous namespace, and the home of a static kernel, after a hash of the source's
 * path. The mangled name gives that name's length first. */
static const char *skip_hashed_name(const char *at)
{
    static const char *const marks[] = {"_GLOBAL__N_", "_INTERNAL_"};
    const char *digits = text_starts_with(at, "__nv_static_") ? at + strlen("__nv_static_") : at;
    char *name;

    if (!isdigit((unsigned char)*digits))
        return at;
    size_t size = strtoul(digits, &name, 10);
    bool is_hashed = digits != at;

    for (size_t i = 0; i < COUNT_OF(marks); i++)
        is_hashed |= text_starts_with(name, marks[i]);
    return is_hashed && size < KIB && strnlen(name, size) == size
               ? name + size + (digits != at && name[size])
               : at;
}

static void add_name(const struct kernel *kernel, struct text *key)
{
    text_add_format(key, "%d%c %s", kernel->capability, kernel->suffix ? kernel->suffix : ' ',
                    kernel->name ? kernel->name : "");
}

/* sm_90 and sm_90a run on the same GPUs. */
static void add_name_without_hashes(const struct kernel *kernel, struct text *key)
{
    text_add_format(key, "%d ", kernel->capability);
    for (const char *at = kernel->name; at && *(at = skip_hashed_name(at));)
        if (skip_hashed_name(at) == at)
            text_add_bytes(key, at++, 1);
}

static void add_figures(const struct kernel *kernel, struct text *key)
{
    const struct launch *launch = &kernel->launch;

    text_add_format(key, "%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " ",
                    launch->threads, launch->registers, launch->static_shared,
                    launch->dynamic_shared, verdict_spills(kernel), kernel->stack_bytes);
}

/* From strict to loose. */
static const struct round {
    void (*add_name)(const struct kernel *kernel, struct text *key);
    bool needs_figures;
} rounds[] = {
    {add_name, true},
    {add_name, false},
    {add_name_without_hashes, true},
    {add_name_without_hashes, false},
};

static const char *key_of(const struct round *round, const struct kernel *kernel, struct text *key)
{
    key->size = 0;
    if (round->needs_figures)
        add_figures(kernel, key);
    round->add_name(kernel, key);
    return text_string(key);
}

static void pair_off(const struct round *round, const struct paste *old, const struct paste *new,
                     bool *is_taken, const struct kernel **partners)
{
    json_t *waiting = json_object(); /* for each key, places in `old`, with the first at the end */
    struct text key = {0};

    for (size_t i = old->kernel_count; i-- > 0;) {
        if (is_taken[i])
            continue;
        if (!json_object_get(waiting, key_of(round, &old->kernels[i], &key)))
            json_object_set_new_nocheck(waiting, text_string(&key), json_array());
        json_array_append_new(json_object_get(waiting, text_string(&key)),
                              json_integer((json_int_t)i));
    }
    for (size_t i = 0; i < new->kernel_count; i++) {
        json_t *places =
            partners[i] ? NULL : json_object_get(waiting, key_of(round, &new->kernels[i], &key));
        size_t count = json_array_size(places);

        if (count == 0)
            continue;
        json_int_t place = json_integer_value(json_array_get(places, count - 1));

        json_array_remove(places, count - 1);
        is_taken[place] = true;
        partners[i] = &old->kernels[place];
    }
    json_decref(waiting);
    text_free(&key);
}

const struct kernel **pairing_of(const struct paste *old, const struct paste *new)
{
    const struct kernel **partners = task_allocated(calloc(new->kernel_count + 1, sizeof(void *)));
    bool *is_taken = task_allocated(calloc(old->kernel_count + 1, sizeof *is_taken));

    for (size_t i = 0; partners && is_taken && i < COUNT_OF(rounds); i++)
        pair_off(&rounds[i], old, new, is_taken, partners);
    free(is_taken);
    return partners;
}

static bool differ(int64_t a, int64_t b)
{
    return a != b && a != KERNEL_UNKNOWN && b != KERNEL_UNKNOWN;
}

bool pairing_is_unchanged(const struct kernel *old, const struct kernel *new)
{
    const struct launch *a = &old->launch, *b = &new->launch;

    return !differ(a->threads, b->threads) && !differ(a->registers, b->registers) &&
           !differ(a->static_shared, b->static_shared) &&
           !differ(a->dynamic_shared, b->dynamic_shared) && !differ(a->barriers, b->barriers) &&
           !differ(verdict_spills(old), verdict_spills(new)) &&
           !differ(old->stack_bytes, new->stack_bytes);
}
