#include "read/gpu_choice.h"

#include "base/json_text.h"

static const char *key_of(const struct kernel *kernel, struct text *key)
{
    key->size = 0;
    text_add(key, kernel->name ? kernel->name : "");
    text_add(key, "\n");
    text_add(key, kernel->file ? kernel->file : "");
    return text_string(key);
}

static int rank_of(const struct kernel *kernel, const struct gpu *gpu)
{
    return gpu_code_rank(gpu, kernel->capability, kernel->suffix);
}

void paste_choose_gpu(struct paste *paste, const struct gpu *gpu)
{
    const struct gpu *chosen = kernel_lasting_gpu(gpu);
    struct kernel *end = paste->kernels + paste->kernel_count;
    json_t *best = json_object(), *rank;
    struct text key = {0};
    size_t kept = 0, without_code = 0;
    const char *name;

    /* A binary's reader has chosen already, among whole cubins. */
    for (struct kernel *kernel = paste->kernels; kernel < end; kernel++)
        if (kernel->gpu != chosen &&
            rank_of(kernel, gpu) >= json_integer_value(json_object_get(best, key_of(kernel, &key))))
            json_object_set_new_nocheck(best, text_string(&key),
                                        json_integer(rank_of(kernel, gpu)));
    for (struct kernel *kernel = paste->kernels; kernel < end; kernel++) {
        if (kernel->gpu != chosen &&
            rank_of(kernel, gpu) <
                max_of(json_integer_value(json_object_get(best, key_of(kernel, &key))), 1)) {
            kernel_free(kernel);
            continue;
        }
        kernel->gpu = chosen;
        paste->kernels[kept++] = *kernel;
    }
    paste->kernel_count = kept;
    json_object_foreach (best, name, rank)
        without_code += json_integer_value(rank) == 0;
    if (without_code > 0)
        paste_warn(
            paste, "no_code_for_gpu", 0,
            SENTENCE("kernels.no_code_for_gpu", NUMBER("n", without_code), TEXT("gpu", gpu->name)));
    json_decref(best);
    text_free(&key);
}
