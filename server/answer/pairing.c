#include "answer/pairing.h"

#include "base/task.h"

#include <ctype.h>
#include <stdlib.h>

#define DIGITS "0123456789"
#define HASH_DIGITS 8

/* What two kernels can have in common. */
enum trait {
    BARE_NAME,   /* without the names that nvcc makes up */
    SOURCE_NAME, /* with only the source file's name left of those */
    EXACT_NAME,
    GPU,  /* the architecture that it is judged on */
    CODE, /* the one that it was compiled for */
    PATH, /* below the folder that holds all of its build */
    FILE_NAME,
    CONFIG,
    SHAPE, /* block size and shared memory */
    GRID,
    FIGURES,
    TRAIT_COUNT
};

#define HAS(trait) (1U << (trait))

struct entry {
    uint64_t traits[TRAIT_COUNT]; /* hashes */
    uint64_t key;                 /* of the traits that this round compares */
    const struct kernel *kernel;  /* NULL once it is paired */
    bool is_new;
};

struct pairing {
    struct entry *entries; /* those still without a partner */
    size_t count;
    const struct kernel *first_new, **partners;
};

struct made_up_name {
    const char *end, *source;
    size_t source_size;
};

/* nvcc names an anonymous namespace, and the home of a static kernel, as in
 * 35_GLOBAL__N__69317431_4_k_cu__Z2goPf: its length, a mark, a hash of the source's path, the
 * source's name, and a symbol or another hash. The name before it may end in digits too, so a
 * length counts only if it is the shortest that can hold the source's name. */
static bool read_made_up_name(const char *at, struct made_up_name *found)
{
    static const char *const marks[] = {"_GLOBAL__N__", "_INTERNAL_"};
    const char *digits = text_starts_with(at, "__nv_static_") ? at + strlen("__nv_static_") : at;
    size_t count = 0;

    while (count < 3 && isdigit((unsigned char)digits[count]))
        count++;
    if (count == 0 || *digits == '0' || digits[count] != '_')
        return false;
    const char *name = digits + count + (digits != at), *hash = digits != at ? name + 1 : NULL;
    size_t size = strtoul(digits, NULL, 10);
    char *source;

    for (size_t i = 0; !hash && i < COUNT_OF(marks); i++)
        hash = text_starts_with(name, marks[i]) ? name + strlen(marks[i]) : NULL;
    if (!hash || strnlen(name, size) < size || hash + HASH_DIGITS + 1 >= name + size)
        return false;
    found->source_size = (size_t)min_of(strtol(hash + HASH_DIGITS + 1, &source, 10), KIB) % KIB;
    found->source = source + 1;
    found->end = name + size;
    size_t least = (size_t)(found->source - name) + found->source_size;

    return least <= size && (digits != at || count < 3 || size % 100 < least);
}

static void hash_names(const char *name, uint64_t traits[TRAIT_COUNT], struct text *key)
{
    struct made_up_name found;
    uint64_t sources = 0;

    key->size = 0;
    for (const char *at = name; *at;) {
        size_t plain = at == name ? 0 : strcspn(at, DIGITS);

        text_add_bytes(key, at, plain);
        at += plain;
        if (read_made_up_name(at, &found)) {
            sources = sources * 31 + text_hash(found.source, found.source_size);
            at = found.end + (at == name && *at == '_' && *found.end);
        } else if (*at) {
            text_add_bytes(key, at++, 1);
        }
    }
    traits[BARE_NAME] = text_hash(text_string(key), key->size);
    traits[SOURCE_NAME] = sources;
    traits[EXACT_NAME] = text_hash(name, strlen(name));
}

static uint64_t hash_string(const char *string)
{
    return string ? text_hash(string, strlen(string)) : 0;
}

static struct entry entry_of(const struct kernel *kernel, size_t root_size, struct text *key)
{
    const struct launch *launch = &kernel->launch;
    const int64_t shape[] = {launch->threads, launch->static_shared, launch->dynamic_shared};
    const int64_t figures[] = {launch->registers,    launch->barriers,
                               kernel->spill_stores, kernel->spill_instructions,
                               kernel->spill_loads,  kernel->stack_bytes};
    const char *path = kernel->file ? kernel->file + root_size : "", *slash = strrchr(path, '/');
    struct entry entry = {.kernel = kernel};

    hash_names(kernel->name ? kernel->name : "", entry.traits, key);
    /* sm_90 and sm_90a run on the same GPUs, so the suffix only helps to choose. */
    entry.traits[SOURCE_NAME] += (unsigned char)kernel->suffix;
    entry.traits[EXACT_NAME] += (unsigned char)kernel->suffix;
    entry.traits[GPU] = (uint64_t)(kernel->gpu ? kernel->gpu->capability : kernel->capability);
    entry.traits[CODE] = (uint64_t)kernel->capability;
    entry.traits[PATH] = hash_string(path);
    entry.traits[FILE_NAME] = hash_string(slash ? slash + 1 : path);
    entry.traits[CONFIG] = hash_string(kernel->config);
    entry.traits[SHAPE] = text_hash((const char *)shape, sizeof shape);
    entry.traits[GRID] = text_hash((const char *)launch->grid_dims, sizeof launch->grid_dims);
    entry.traits[FIGURES] = text_hash((const char *)figures, sizeof figures);
    return entry;
}

/* The length of the folder that all of the paste's files are in. */
static size_t root_size_of(const struct paste *paste)
{
    const char *first = NULL;
    size_t size = 0;

    for (size_t i = 0; i < paste->kernel_count; i++) {
        const char *file = paste->kernels[i].file;

        if (file && !first)
            size = strlen(first = file);
        while (file && size > 0 && (first[size - 1] != '/' || strncmp(first, file, size) != 0))
            size--;
    }
    return size;
}

static void add_entries(struct pairing *pairing, const struct paste *paste, bool is_new)
{
    size_t root_size = root_size_of(paste);
    struct text key = {0};

    for (size_t i = 0; i < paste->kernel_count; i++) {
        pairing->entries[pairing->count] = entry_of(&paste->kernels[i], root_size, &key);
        pairing->entries[pairing->count++].is_new = is_new;
    }
    text_free(&key);
}

/* Kernels that nothing tells apart pair in their order. Triton's folders are in the order of a
 * hash, so its kernels go by size instead. */
static int64_t rank_of(const struct kernel *kernel)
{
    return kernel->config ? kernel->launch.dynamic_shared * KIB + kernel->launch.registers : 0;
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;

    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    if (a->is_new != b->is_new)
        return a->is_new - b->is_new;
    if (rank_of(a->kernel) != rank_of(b->kernel))
        return rank_of(a->kernel) < rank_of(b->kernel) ? -1 : 1;
    return (a->kernel > b->kernel) - (a->kernel < b->kernel);
}

static void sort_by(struct pairing *pairing, unsigned traits)
{
    for (struct entry *at = pairing->entries; at < pairing->entries + pairing->count; at++) {
        uint64_t chosen[TRAIT_COUNT];

        for (int trait = 0; trait < TRAIT_COUNT; trait++)
            chosen[trait] = traits & HAS(trait) ? at->traits[trait] : 0;
        at->key = text_hash((const char *)chosen, sizeof chosen);
    }
    qsort(pairing->entries, pairing->count, sizeof *pairing->entries, compare_entries);
}

/* Pairs kernels that agree in the traits. With `must_be_alone`, only where there is no choice. */
static void pair_off(struct pairing *pairing, unsigned traits, bool must_be_alone)
{
    struct entry *entries = pairing->entries;
    size_t left = 0;

    sort_by(pairing, traits | HAS(BARE_NAME));
    for (size_t start = 0, end = 0; start < pairing->count; start = end) {
        size_t middle = start;

        for (; end < pairing->count && entries[end].key == entries[start].key; end++)
            middle += !entries[end].is_new;
        if (must_be_alone && end - start != 2)
            continue;
        for (size_t old = start, new = middle; old < middle &&new < end; old++, new ++) {
            pairing->partners[entries[new].kernel - pairing->first_new] = entries[old].kernel;
            entries[old].kernel = entries[new].kernel = NULL;
        }
    }
    for (size_t i = 0; i < pairing->count; i++)
        if (entries[i].kernel)
            entries[left++] = entries[i];
    pairing->count = left;
}

/* From strict to loose. Where a kernel lives counts for more than its figures, or one file's gain
 * could hide another's loss. The first round is a short cut: most names do not repeat. */
static void pair_all(struct pairing *pairing)
{
    static const unsigned homes[] = {HAS(PATH) | HAS(SOURCE_NAME),
                                     HAS(FILE_NAME) | HAS(SOURCE_NAME), HAS(EXACT_NAME),
                                     HAS(SOURCE_NAME), 0};
    static const unsigned likenesses[] = {HAS(SHAPE) | HAS(GRID) | HAS(FIGURES),
                                          HAS(SHAPE) | HAS(GRID), HAS(GRID), HAS(SHAPE), 0};

    pair_off(pairing, HAS(GPU), true);
    for (size_t home = 0; home < COUNT_OF(homes); home++)
        for (size_t like = 0; like < COUNT_OF(likenesses); like++)
            pair_off(pairing, HAS(GPU) | HAS(CONFIG) | homes[home] | likenesses[like], false);
    pair_off(pairing, HAS(GPU), true);
    pair_off(pairing, HAS(CODE) | HAS(CONFIG) | HAS(SHAPE) | HAS(FIGURES), false);
    pair_off(pairing, HAS(CODE) | HAS(CONFIG), false);
}

const struct kernel **pairing_of(const struct paste *old, const struct paste *new)
{
    struct pairing pairing = {.first_new = new->kernels};

    pairing.entries =
        task_allocated(calloc(old->kernel_count + new->kernel_count + 1, sizeof *pairing.entries));
    if (pairing.entries)
        pairing.partners = task_allocated(calloc(new->kernel_count + 1, sizeof(void *)));
    if (pairing.partners) {
        add_entries(&pairing, old, false);
        add_entries(&pairing, new, true);
        pair_all(&pairing);
    }
    free(pairing.entries);
    return pairing.partners;
}
