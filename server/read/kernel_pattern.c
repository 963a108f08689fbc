#include "read/kernel_pattern.h"

#include <fnmatch.h>

size_t kernel_size_without_parameters(const char *name)
{
    size_t size = strlen(name);
    int depth = 0;

    for (size_t i = size; i-- > 0 && name[size - 1] == ')';) {
        depth += (name[i] == ')') - (name[i] == '(');
        if (depth == 0)
            return i;
    }
    return size;
}

bool kernel_matches(const struct kernel *kernel, const char *glob)
{
    const char *name = kernel->display_name;
    char plain[2 * KIB];

    if (fnmatch(glob, kernel->name ? kernel->name : "", 0) == 0 ||
        (name && fnmatch(glob, name, 0) == 0))
        return true;
    if (!name)
        return false;
    name += text_starts_with(name, "void ") ? strlen("void ") : 0;
    snprintf(plain, sizeof plain, "%.*s", (int)kernel_size_without_parameters(name), name);
    return fnmatch(glob, name, 0) == 0 || fnmatch(glob, plain, 0) == 0;
}
