#include "read/document.h"

#include "base/json_list.h"
#include "base/task.h"
#include "read/kernel_json.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define KERNELS "\"kernels\""

/* The devices come first, and take no more than this. */
#define HEAD_BYTES (512 * KIB)

static size_t start_of(const char *bytes, size_t size)
{
    size_t start = size >= 3 && memcmp(bytes, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;

    while (start < size && bytes[start] && strchr(" \t\r\n", bytes[start]))
        start++;
    return start;
}

bool document_claims(const char *bytes, size_t size)
{
    size_t start = start_of(bytes, size);

    return start < size && bytes[start] == '{' &&
           memmem(bytes, (size_t)min_of((int64_t)size, HEAD_BYTES), KERNELS, strlen(KERNELS));
}

/* What the document took from defaults, the user may give anew. */
static void reopen_defaults(struct kernel *kernel)
{
    if (kernel->threads_from != THREADS_RECORDED && kernel->launch.dynamic_shared == 0)
        kernel->launch.dynamic_shared = KERNEL_UNKNOWN;
}

static bool read_kernels(struct paste *paste, const struct text *text, struct problem *problem)
{
    size_t first = paste->kernel_count;
    struct json_list list;
    bool is_read =
        json_list_find(text->data, text->size, (const char *[]){"kernels", NULL}, &list) ||
        problem_set(problem, 422, "nothing_recognised", PHRASE("kernels.not_a_document"));

    while (is_read && list.has_next && !task_must_stop()) {
        json_t *kernel = NULL;

        is_read = json_list_next(&list, &kernel, problem) && kernel &&
                  saved_kernel_add(kernel, paste, problem);
        json_decref(kernel);
    }
    for (size_t i = first; i < paste->kernel_count; i++)
        reopen_defaults(&paste->kernels[i]);
    return is_read;
}

bool document_read(struct paste *paste, const char *bytes, size_t size, struct problem *problem)
{
    size_t start = start_of(bytes, size);
    struct text text = {0}; /* the list reader needs a NUL at the end */

    text_add_bytes(&text, bytes + start, size - start);
    bool is_read = !text.failed && read_kernels(paste, &text, problem);
    const char *damaged =
        is_read ? json_list_member(text.data, text.data + text.size, "damaged") : NULL;

    if (damaged && text_starts_with(damaged, "true"))
        paste_warn_damaged(paste, "damaged", PHRASE("kernels.from_damaged"));
    text_free(&text);
    return is_read;
}
