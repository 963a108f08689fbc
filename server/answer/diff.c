#include "answer/diff.h"

#include "answer/answer.h"
#include "answer/kernels.h"
#include "answer/pairing.h"
#include "base/json_list.h"
#include "base/json_text.h"
#include "base/task.h"
#include "read/kernel_json.h"

#include <stdlib.h>

#define MAX_KERNELS 50000

/* In the order shown. */
enum kind {
    FAILS,
    LOST,
    SPILLS,
    NOT_CHECKED,
    GAINED,
    CHANGED,
    ADDED,
    REMOVED,
    UNCHANGED,
    KIND_COUNT
};

static const char *const kind_names[KIND_COUNT] = {
    "fails", "lost", "spills", "not_checked", "gained", "changed", "added", "removed", "unchanged"};

enum outcome {
    WORSE,
    UNKNOWN,
    NOT_WORSE,
    OUTCOME_COUNT
};

struct change {
    const struct kernel *before, *after; /* either may be NULL */
    enum kind kind;
    enum outcome outcome;
    const char *key; /* of its message */
    double gain;     /* in occupancy */
    int blocks;      /* won or lost, where both sides have one block size; else 0 */
    size_t place;
};

/* At the kernel's own block size, or else at its best. */
struct standing {
    int64_t threads;
    int warps;
};

static struct standing standing_of(const struct verdict *verdict)
{
    if (verdict->has_result)
        return (struct standing){verdict->scenario.launch.threads, verdict->result.warps_per_sm};
    return (struct standing){verdict->best_threads, verdict->best_warps};
}

static void measure_gain(const struct verdict *old, const struct verdict *new,
                         struct change *change)
{
    struct standing before = standing_of(old), after = standing_of(new);

    /* A block size that only one side knows holds for both. */
    if (old->has_result != new->has_result &&
        old->status != STATUS_FAILS &&new->status != STATUS_FAILS) {
        struct scenario other = old->has_result ? new->scenario : old->scenario;
        int64_t threads = old->has_result ? before.threads : after.threads;

        launch_set_threads(&other.launch, threads);
        *(old->has_result ? &after : &before) =
            (struct standing){threads, occupancy_of(&other.gpu, &other.launch).warps_per_sm};
    }
    change->gain = (double)(after.warps - before.warps) / arch_max_warps(&new->scenario.gpu.arch);
    if (before.threads == after.threads)
        change->blocks = abs(after.warps - before.warps) / (int)div_ceil(after.threads, WARP_SIZE);
}

static void conclude(struct change *change, enum kind kind, enum outcome outcome, const char *key)
{
    change->kind = kind;
    change->outcome = outcome;
    change->key = key;
}

static void judge_pair(struct change *change)
{
    const struct kernel *before = change->before, *after = change->after;
    int64_t old_spills = verdict_spills(before), new_spills = verdict_spills(after);
    bool knows_spills = old_spills != KERNEL_UNKNOWN && new_spills != KERNEL_UNKNOWN;
    /* Spills go to the stack, so a stack that did not grow holds no more of them. */
    bool may_spill_more = !knows_spills && new_spills != 0 &&
                          (after->stack_bytes > before->stack_bytes ||
                           (after->stack_bytes == KERNEL_UNKNOWN &&
                            after->launch.registers != before->launch.registers));
    struct verdict old, new;

    verdict_of(before, &old);
    verdict_of(after, &new);
    if (new.has_gpu)
        measure_gain(&old, &new, change);
    if (new.status == STATUS_FAILS && old.status != STATUS_FAILS)
        conclude(change, FAILS, WORSE, "diff.fails");
    else if (change->gain < 0)
        conclude(change, LOST, WORSE, change->blocks ? "diff.lost_blocks" : "diff.lost");
    else if (knows_spills && new_spills > old_spills)
        conclude(change, SPILLS, WORSE, old_spills ? "diff.spills_more" : "diff.spills_now");
    else if (change->gain == 0 && pairing_is_unchanged(before, after))
        conclude(change, UNCHANGED, NOT_WORSE, NULL);
    else if (!new.has_gpu || may_spill_more)
        conclude(change, NOT_CHECKED, UNKNOWN,
                 new.has_gpu ? "diff.spills_unknown" : "diff.gpu_unknown");
    else if (change->gain > 0)
        conclude(change, GAINED, NOT_WORSE, change->blocks ? "diff.gained_blocks" : "diff.gained");
    else
        conclude(change, CHANGED, NOT_WORSE,
                 knows_spills && new_spills < old_spills ? "diff.spills_less" : "diff.changed");
}

static void judge_added(struct change *change)
{
    static const struct {
        enum outcome outcome;
        const char *key;
    } by_status[STATUS_COUNT] = {
        [STATUS_FAILS] = {WORSE, "diff.added_fails"},
        [STATUS_SPILLS] = {WORSE, "diff.added_spills"},
        [STATUS_NOT_CHECKED] = {UNKNOWN, "diff.added_not_checked"},
        [STATUS_RUNS] = {UNKNOWN, "diff.added_not_checked"},
        [STATUS_FINE] = {NOT_WORSE, "diff.added"},
    };
    struct verdict verdict;

    verdict_of(change->after, &verdict);
    conclude(change, ADDED, by_status[verdict.status].outcome, by_status[verdict.status].key);
}

static int worst_first(const void *left, const void *right)
{
    const struct change *a = left, *b = right;

    if (a->outcome != b->outcome)
        return (int)a->outcome - (int)b->outcome;
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    if (a->gain != b->gain)
        return a->gain < b->gain ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

/* A new array with a place for each old kernel, and then one for each new. An old kernel that has a
 * partner leaves its place empty. NULL if memory ran out. */
static struct change *find_changes(const struct paste *old, const struct paste *new)
{
    size_t count = old->kernel_count + new->kernel_count;
    const struct kernel **partners = pairing_of(old, new);
    struct change *changes = partners ? task_allocated(calloc(count + 1, sizeof *changes)) : NULL;

    for (size_t i = 0; changes && i < old->kernel_count; i++)
        changes[i] =
            (struct change){&old->kernels[i], NULL, REMOVED, NOT_WORSE, "diff.removed", .place = i};
    for (size_t i = 0; changes && i < new->kernel_count; i++) {
        struct change *change = &changes[old->kernel_count + i];

        *change = (struct change){partners[i], &new->kernels[i], .place = old->kernel_count + i};
        if (partners[i])
            changes[partners[i] - old->kernels].before = NULL;
        (partners[i] ? judge_pair : judge_added)(change);
    }
    free((void *)partners);
    if (changes)
        qsort(changes, count, sizeof *changes, worst_first);
    return changes;
}

static void add_side(const struct language *language, const struct kernel *kernel, struct text *out)
{
    if (kernel)
        kernel_add_json(language, kernel, out);
    else
        text_add(out, "null");
}

static void add_change(const struct language *language, const struct change *change,
                       struct text *out)
{
    const struct kernel *kernel = change->after ? change->after : change->before;
    struct gpu gpu;

    json_text_format(
        out, "{'name':%s,'display_name':%s,'gpu':%s,'kind':%s,'worse':%p,'message':%p",
        kernel->name, kernel->display_name ? kernel->display_name : kernel->name,
        kernel_gpu(kernel, &gpu) ? gpu.name : NULL, kind_names[change->kind],
        change->outcome == UNKNOWN ? NULL : json_boolean(change->outcome == WORSE),
        language_say_json(language, SENTENCE(change->key, NUMBER("n", change->blocks))));
    add_side(language, change->before, json_text_member(out, "before"));
    add_side(language, change->after, json_text_member(out, "after"));
    text_add(out, "}");
}

static json_t *summary_message(const struct language *language,
                               const int64_t outcomes[OUTCOME_COUNT], int64_t unchanged)
{
    int64_t changes = outcomes[WORSE] + outcomes[UNKNOWN] + outcomes[NOT_WORSE];
    const char *key = outcomes[UNKNOWN] ? "diff.none_known_worse" : "diff.none_worse";
    struct text text = {0};

    if (changes == 0 || outcomes[WORSE] > 0)
        key = changes ? "diff.some_worse" : "diff.no_changes";
    language_say(language,
                 SENTENCE(key, NUMBER("changes", changes), NUMBER("worse", outcomes[WORSE]),
                          NUMBER("unchanged", unchanged)),
                 &text);
    if (outcomes[UNKNOWN] > 0)
        language_say_next(language,
                          SENTENCE("diff.some_not_checked", NUMBER("n", outcomes[UNKNOWN])), &text);
    return json_text_take_string(&text);
}

void diff_add_json(const struct paste *old, const struct paste *new, struct text *out)
{
    struct change *changes = find_changes(old, new);
    int64_t counts[KIND_COUNT] = {0}, outcomes[OUTCOME_COUNT] = {0};

    text_add(out, "{\"changes\":[");
    for (size_t i = 0; changes && i < old->kernel_count + new->kernel_count; i++) {
        counts[changes[i].kind] += changes[i].before || changes[i].after;
        if (changes[i].kind == UNCHANGED || (!changes[i].before && !changes[i].after))
            continue;
        outcomes[changes[i].outcome]++;
        add_change(new->language, &changes[i], json_text_item(out));
    }
    free(changes);
    text_add(out, "],\"counts\":{");
    for (int kind = 0; kind < KIND_COUNT; kind++)
        json_text_add_integer(json_text_member(out, kind_names[kind]), counts[kind]);
    json_text_format(out, "},'worse':%p,'message':%p}", json_boolean(outcomes[WORSE] > 0),
                     summary_message(new->language, outcomes, counts[UNCHANGED]));
}

static bool read_side(const struct text *body, const char *side, struct paste *paste,
                      struct problem *problem)
{
    struct json_list list;
    bool is_read =
        json_list_find(body->data, body->size, (const char *[]){side, "kernels", NULL}, &list) ||
        problem_missing(problem, side, PHRASE("expected.kernels_document"));

    while (is_read && list.has_next) {
        json_t *kernel = NULL;

        if (paste->kernel_count == MAX_KERNELS)
            return problem_in_field(problem, side, "too_many_kernels",
                                    SENTENCE("problem.too_many_kernels", TEXT("field", side),
                                             NUMBER("limit", MAX_KERNELS)));
        is_read = json_list_next(&list, &kernel, problem) && kernel &&
                  saved_kernel_add(kernel, paste, problem);
        json_decref(kernel);
    }
    return is_read;
}

bool answer_diff(const struct question *question, struct text *out)
{
    struct problem *problem = question->problem;
    struct paste old = paste_start(problem->language), new = paste_start(problem->language);
    struct text written = {0};

    if (!question->body)
        json_text_add(&written, question->input);
    const struct text *body = question->body ? question->body : &written;
    bool is_read = !body->failed && read_side(body, "old", &old, problem) &&
                   read_side(body, "new", &new, problem);

    if (is_read)
        diff_add_json(&old, &new, out);
    text_free(&written);
    paste_free(&old);
    paste_free(&new);
    return is_read;
}
