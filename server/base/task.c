#include "base/task.h"

#include <jansson.h>
#include <stdlib.h>

static _Thread_local struct task {
    const atomic_bool *cancel;
    bool was_cut_short, ran_out_of_memory;
} task;

void task_begin(const atomic_bool *cancel)
{
    task = (struct task){cancel};
}

bool task_is_cancelled(void)
{
    return task.cancel && *task.cancel;
}

bool task_must_stop(void)
{
    task.was_cut_short |= task_is_cancelled();
    return task.was_cut_short;
}

bool task_was_cut_short(void)
{
    return task.was_cut_short;
}

void *task_allocated(void *block)
{
    task.ran_out_of_memory |= !block;
    return block;
}

bool task_ran_out_of_memory(void)
{
    return task.ran_out_of_memory;
}

static void *allocate(size_t size)
{
    return task_allocated(malloc(size));
}

void task_watch_json_memory(void)
{
    json_set_alloc_funcs(allocate, free);
}
