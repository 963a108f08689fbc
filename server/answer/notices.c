#include "answer/notices.h"

#include "answer/kernels.h"
#include "base/json_text.h"
#include "base/task.h"

#include <stdlib.h>

void notices_add(struct notices *notices, struct notice notice)
{
    if (notices->count == notices->capacity) {
        size_t capacity = notices->capacity * 2 + 64;
        struct notice *items =
            task_allocated(reallocarray(notices->items, capacity, sizeof *items));

        if (!items) {
            notices->failed = true;
            json_decref(notice.message);
            return;
        }
        notices->items = items;
        notices->capacity = capacity;
    }
    notices->items[notices->count++] = notice;
    notices->outcomes[notice.outcome]++;
}

void notices_add_change(struct notices *notices, const struct language *language,
                        const struct change *change)
{
    notices_add(
        notices,
        (struct notice){
            change->before, change->after, change->outcome, change_kind_names[change->kind],
            language_say_json(language, SENTENCE(change->key, NUMBER("n", change->blocks)))});
}

void notices_free(struct notices *notices)
{
    for (size_t i = 0; i < notices->count; i++)
        json_decref(notices->items[i].message);
    free(notices->items);
    *notices = (struct notices){0};
}

static void add_side(const struct language *language, const struct kernel *kernel, struct text *out)
{
    if (kernel)
        kernel_add_json(language, kernel, out);
    else
        text_add(out, "null");
}

void notices_add_json(const struct language *language, const struct notices *notices,
                      struct text *out)
{
    text_add(out, "[");
    for (size_t i = 0; i < notices->count; i++) {
        const struct notice *notice = &notices->items[i];
        const struct kernel *kernel = notice_kernel(notice);
        struct gpu gpu;

        json_text_format(json_text_item(out),
                         "{'name':%s,'display_name':%s,'gpu':%s,'kind':%s,'worse':%p,'message':%p",
                         kernel->name, kernel->display_name ? kernel->display_name : kernel->name,
                         kernel_gpu(kernel, &gpu) ? gpu.name : NULL, notice->kind,
                         notice->outcome == OUTCOME_UNKNOWN
                             ? NULL
                             : json_boolean(notice->outcome == OUTCOME_WORSE),
                         json_incref(notice->message));
        double time_ratio = change_time_ratio(notice->before, notice->after);

        json_text_format(out, ",'time_ratio':%p", time_ratio > 0 ? json_real(time_ratio) : NULL);
        add_side(language, notice->before, json_text_member(out, "before"));
        add_side(language, notice->after, json_text_member(out, "after"));
        text_add(out, "}");
    }
    text_add(out, "]");
}
