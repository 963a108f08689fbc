#include "model/gpu.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

void gpu_of_arch(struct gpu *gpu, const struct arch *arch, char suffix)
{
    *gpu = (struct gpu){.kind = GPU_ARCHITECTURE,
                        .arch = *arch,
                        .capability = arch->capability,
                        .suffix = suffix,
                        .device_index = -1};
    snprintf(gpu->name, sizeof gpu->name, "sm_%d%.1s", arch->capability, &gpu->suffix);
}

static bool skip_word(const char **text, const char *word)
{
    size_t size = strlen(word);

    if (strncasecmp(*text, word, size) != 0)
        return false;
    *text += size + strspn(*text + size, "_- ");
    return true;
}

bool gpu_parse_capability(const char *text, int *capability, char *suffix)
{
    text += strspn(text, " ");
    bool prefixed = skip_word(&text, "sm") || skip_word(&text, "compute") || skip_word(&text, "cc");
    size_t digits = strspn(text, "0123456789");

    if (digits < 1 || digits > 3)
        return false;
    for (*capability = 0; digits > 0; digits--)
        *capability = *capability * 10 + (*text++ - '0');
    if (text[0] == '.' && isdigit((unsigned char)text[1])) {
        *capability = *capability * 10 + (text[1] - '0');
        text += 2;
    } else if (!prefixed) {
        return false; /* "980" is a GeForce */
    }
    *suffix = (char)(isalpha((unsigned char)*text) ? tolower((unsigned char)*text++) : 0);
    return text[strspn(text, " ")] == '\0';
}

bool gpu_suffix_exists(const struct arch *arch, char suffix)
{
    return !suffix || (suffix == 'a' && arch->capability >= 90) ||
           (suffix == 'f' && arch->capability >= 100);
}

/* Code runs on later minor versions of its major. Code for a Jetson, or with the suffix 'a', runs
 * on its own version alone, and a Jetson runs no other. */
int gpu_code_rank(const struct gpu *gpu, int capability, char suffix)
{
    static const int jetsons[] = {32, 53, 62, 72, 87};
    bool is_exact_only = suffix == 'a';

    for (size_t i = 0; i < COUNT_OF(jetsons); i++)
        is_exact_only |= capability == jetsons[i] || gpu->capability == jetsons[i];
    if (capability / 10 != gpu->capability / 10 || capability > gpu->capability ||
        (is_exact_only && capability != gpu->capability))
        return 0;
    return 4 * capability + 2 * (suffix == 'a') + (suffix == 'f');
}

int gpu_max_static_shared(const struct gpu *gpu)
{
    return gpu->suffix == 'a' ? gpu->arch.max_shared_per_block_optin
                              : gpu->arch.max_shared_per_block;
}

bool gpu_uses_nearest_rules(const struct gpu *gpu)
{
    return !arch_find(gpu->capability);
}
