#include "answer/check.h"

#include "answer/gap.h"
#include "answer/pairing.h"
#include "answer/rule_limits.h"
#include "answer/verdict.h"
#include "base/json_text.h"
#include "base/utf8.h"
#include "read/kernel_pattern.h"

#include <stdlib.h>

/* The rules in force for one kernel. */
struct terms {
    struct rule rules[RULE_COUNT];
    bool has_pattern; /* one names it */
};

struct checker {
    const struct language *language;
    const struct rules *rules;
    bool has_baseline;
    struct check check;
    struct notices findings; /* in the order of the kernels */
};

/* Marks the sections that apply in `is_used`, unless that is NULL. */
static struct terms terms_of(const struct rules *rules, const struct kernel *kernel, bool *is_used)
{
    struct terms terms = {0};
    int capability = kernel->gpu ? kernel->gpu->capability : kernel->capability;

    for (int id = 0; id < RULE_COUNT; id++)
        terms.rules[id].value = RULE_UNSET;
    for (size_t i = 0; i < rules->count; i++) {
        const struct rule_section *section = &rules->sections[i];
        int64_t arch = section->rules[RULE_ARCH].value;

        if ((arch != RULE_UNSET && arch != capability) ||
            (section->pattern && !kernel_matches(kernel, section->pattern)))
            continue;
        terms.has_pattern |= section->pattern != NULL;
        if (is_used)
            is_used[i] = true;
        for (int id = 0; id < RULE_COUNT; id++)
            if (section->rules[id].value != RULE_UNSET)
                terms.rules[id] = section->rules[id];
    }
    return terms;
}

/* What was recorded, or what Triton's metadata says, is a fact, and stays. */
static void describe_launch(struct kernel *kernel, const struct terms *terms)
{
    int64_t threads = terms->rules[RULE_THREADS].value;
    int64_t bytes = terms->rules[RULE_DYNAMIC_SHARED].value;

    if (kernel->threads_from == THREADS_RECORDED)
        return;
    if (threads != RULE_UNSET && kernel->threads_from != THREADS_REQUIRED) {
        launch_set_threads(&kernel->launch, threads);
        kernel->threads_from = THREADS_GIVEN;
    }
    if (bytes != RULE_UNSET && kernel->source != SOURCE_TRITON)
        kernel->launch.dynamic_shared = bytes;
}

static void add_obstacle(struct checker *checker, const struct sentence *sentence)
{
    checker->findings.failed |= json_array_append_new(
        checker->check.obstacles, language_say_json(checker->language, sentence));
}

static void require_whole(struct checker *checker, const struct paste *paste, const char *side)
{
    const char *key = paste->kernel_count ? gap_in(paste) : "gap.no_kernels";

    if (key)
        add_obstacle(checker, SENTENCE(key, TEXT("side", side)));
}

static void require_used(struct checker *checker, const bool *is_used)
{
    for (size_t i = 0; i < checker->rules->count; i++) {
        const struct rule_section *section = &checker->rules->sections[i];

        if (!is_used[i] && section->line > 0)
            add_obstacle(
                checker,
                SENTENCE("check.matches_nothing", NUMBER("line", section->line),
                         TEXT("pattern", EXCERPT(section->pattern ? section->pattern : "*"))));
    }
}

static void judge_kernel(struct checker *checker, const struct terms *terms,
                         const struct kernel *before, const struct kernel *kernel)
{
    const unsigned exempt = (unsigned)max_of(terms->rules[RULE_EXEMPT].value, 0);
    const char *name = kernel->name ? kernel->name : "";

    checker->check.exempt_count += exempt != 0;
    /* A pattern that was written for its readable name would pass it by in silence. */
    if (!terms->has_pattern && !kernel->display_name && text_starts_with(name, "_Z") &&
        rules_have_patterns(checker->rules))
        notices_add(
            &checker->findings,
            (struct notice){before, kernel, OUTCOME_UNKNOWN, "pattern",
                            language_say_json(checker->language, PHRASE("check.not_demangled"))});
    rule_limits_judge(checker->language, terms->rules, before, kernel,
                      !checker->has_baseline || rules_describe_launch(terms->rules),
                      &checker->findings);
}

/* Returns how many of the changes are not fine. */
static size_t judge_kernels(struct checker *checker, const struct terms *terms,
                            const struct kernel **partners, const struct paste *build,
                            struct change *changes)
{
    size_t count = 0, paired = 0;

    for (size_t i = 0; i < build->kernel_count; i++) {
        const struct kernel *before = partners ? partners[i] : NULL, *kernel = &build->kernels[i];

        judge_kernel(checker, &terms[i], before, kernel);
        if (!partners)
            continue;
        changes[count] =
            change_of(before, kernel, (unsigned)max_of(terms[i].rules[RULE_EXEMPT].value, 0));
        paired += before != NULL;
        checker->check.old_spill_count +=
            changes[count].outcome == OUTCOME_FINE && before && verdict_spills(kernel) > 0;
        count += changes[count].outcome != OUTCOME_FINE;
    }
    if (partners && paired == 0 && json_array_size(checker->check.obstacles) == 0)
        add_obstacle(checker, PHRASE("check.nothing_in_common"));
    return count;
}

/* Failures first, and of each outcome the changes before the rules. */
static void gather(struct checker *checker, struct change *changes, size_t count)
{
    struct notices *all = &checker->check.findings;

    qsort(changes, count, sizeof *changes, change_worst_first);
    for (enum outcome outcome = OUTCOME_WORSE; outcome < OUTCOME_FINE; outcome++) {
        for (size_t i = 0; i < count; i++)
            if (changes[i].outcome == outcome)
                notices_add_change(all, checker->language, &changes[i]);
        for (size_t i = 0; i < checker->findings.count; i++)
            if (checker->findings.items[i].outcome == outcome) {
                json_incref(checker->findings.items[i].message);
                notices_add(all, checker->findings.items[i]);
            }
    }
}

/* `terms` and `changes` have room for each kernel of the build. False if memory ran out. */
static bool run(struct checker *checker, struct paste *baseline, struct paste *build,
                struct terms *terms, struct change *changes)
{
    bool is_used[RULES_MAX_SECTIONS] = {0};

    require_whole(checker, build, "check.build");
    if (baseline)
        require_whole(checker, baseline, "check.baseline");
    for (size_t i = 0; i < build->kernel_count; i++) {
        terms[i] = terms_of(checker->rules, &build->kernels[i], is_used);
        describe_launch(&build->kernels[i], &terms[i]);
    }
    for (size_t i = 0; baseline && i < baseline->kernel_count; i++) {
        struct terms old_terms = terms_of(checker->rules, &baseline->kernels[i], NULL);

        describe_launch(&baseline->kernels[i], &old_terms);
    }
    const struct kernel **partners = baseline ? pairing_of(baseline, build) : NULL;

    if (baseline && !partners)
        return false;
    gather(checker, changes, judge_kernels(checker, terms, partners, build, changes));
    if (build->kernel_count > 0)
        require_used(checker, is_used);
    free((void *)partners);
    return !checker->findings.failed && !checker->check.findings.failed;
}

struct check check_of(const struct rules *rules, struct paste *baseline, struct paste *build)
{
    struct checker checker = {build->language, rules, baseline != NULL,
                              .check = {.obstacles = json_array(), build->kernel_count}};
    struct check *check = &checker.check;
    struct terms *terms = calloc(build->kernel_count + 1, sizeof *terms);
    struct change *changes = calloc(build->kernel_count + 1, sizeof *changes);
    bool has_run = terms && changes && run(&checker, baseline, build, terms, changes);

    if (!has_run)
        add_obstacle(&checker, PHRASE("check.no_memory"));
    if (!has_run || json_array_size(check->obstacles) > 0 ||
        check->findings.outcomes[OUTCOME_UNKNOWN] > 0)
        check->outcome = OUTCOME_UNKNOWN;
    else
        check->outcome = check->findings.count > 0 ? OUTCOME_WORSE : OUTCOME_FINE;
    notices_free(&checker.findings);
    free(terms);
    free(changes);
    return *check;
}

void check_free(struct check *check)
{
    notices_free(&check->findings);
    json_decref(check->obstacles);
}

json_t *check_summary(const struct language *language, const struct check *check)
{
    static const char *const keys[OUTCOME_COUNT] = {"check.failed", "check.incomplete",
                                                    "check.passed"};
    const int64_t *outcomes = check->findings.outcomes;
    const struct {
        const char *key;
        int64_t count;
    } parts[] = {
        {"check.failures", outcomes[OUTCOME_WORSE]},
        {"check.unknowns", outcomes[OUTCOME_UNKNOWN]},
        {"check.old_spills", check->outcome == OUTCOME_FINE ? (int64_t)check->old_spill_count : 0},
        {"check.exemptions", (int64_t)check->exempt_count},
    };
    struct text text = {0};

    language_say(language, SENTENCE(keys[check->outcome], NUMBER("n", check->kernel_count)), &text);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].count > 0)
            language_say_next(language, SENTENCE(parts[i].key, NUMBER("n", parts[i].count)), &text);
    return json_text_take_string(&text);
}

void check_add_json(const struct language *language, const struct check *check, struct text *out)
{
    static const char *const statuses[OUTCOME_COUNT] = {"failed", "not_checked", "passed"};

    json_text_format(
        out, "{'status':%s,'message':%p,'obstacles':%p,'findings':", statuses[check->outcome],
        check_summary(language, check), json_incref(check->obstacles));
    notices_add_json(language, &check->findings, out);
    text_add(out, "}");
}
