#include "read/text/prefix.h"

#include "read/text/pattern.h"

#include <string.h>

#define MAX_PREFIXES 16

/* One space after these belongs to them. */
static const char *const marks[] = {">",
                                    "|",
                                    "│",
                                    "//", /* quotes, pip and comments */
                                    "#-#-#T#:#:@+#:#",
                                    "#-#-#T#:#:@",
                                    "#-#-# #:#:#,#",
                                    "#-#-# #:#:@",
                                    "#:#:@", /* time stamps */
                                    "[#-#-#T#:#:@+#:#]",
                                    "[#-#-#T#:#:@]",
                                    "[#-#-# #:#:#,#]",
                                    "[#-#-# #:#:@]",
                                    "[#:#:@]",
                                    "[~#.#]",
                                    "[~#/#]",
                                    "[~#%]",
                                    "make[#]:",
                                    "[@]:",
                                    "[build]",
                                    "[stderr]",
                                    "[stdout]",
                                    "[INFO]",
                                    "(@ pid=#)",
                                    "remote:", /* ninja, make, ranks and workers */
                                    "nvcc :",
                                    "nvcc.exe :",
                                    "ncu :",
                                    "cuobjdump :",
                                    "CUDACOMPILE :", /* PowerShell and MSBuild */
                                    NULL};

/* Visual Studio's projects, and Docker Compose's services. */
static const char *const sources[] = {"#>", "#:#>", "@ ~| ", NULL};

/* BuildKit's step and seconds: #12 3.456 */
static const char *skip_docker_step(const char *at)
{
    const char *end = *at == '#' ? pattern_match(at + 1, "# #.#") : NULL;

    return end || *at != '#' ? end : pattern_match(at + 1, "#");
}

/* NULL if there is none. */
static const char *skip_one(const char *line)
{
    const char *at = line + strspn(line, " "), *end = skip_docker_step(at);

    if (!*at)
        return NULL;
    if (end || (end = pattern_match_any(at, marks)))
        return end + (*end == ' ');
    end = pattern_match_any(at, sources);
    /* Visual Studio indents a tool's own lines by two. */
    return end && end[-1] == '>' && strncmp(end, "  ", 2) == 0 ? end + 2 : end;
}

const char *prefix_skip(const char *line)
{
    const char *end;

    for (int i = 0; i < MAX_PREFIXES && (end = skip_one(line)); i++)
        line = end;
    /* PowerShell quotes a program's first line of stderr again, with its middle left out. */
    return pattern_match(line, "~+ CategoryInfo") ? line + strlen(line) : line;
}

/* Times differ from line to line, but a quote mark or a project's number does not. */
static bool are_alike(const char *a, const char *a_end, const char *b, const char *b_end)
{
    size_t size = (size_t)(a_end - a);

    if (!memchr(a, '>', size) && !memchr(b, '>', (size_t)(b_end - b)))
        return true;
    return strncmp(a, b, size) == 0;
}

const char *prefix_skip_shared(const char *line, const char *first)
{
    for (int i = 0; i < MAX_PREFIXES; i++) {
        const char *end = skip_one(line), *first_end = end ? skip_one(first) : NULL;

        if (!first_end || !are_alike(line, end, first, first_end))
            break;
        line = end;
        first = first_end;
    }
    return line;
}
