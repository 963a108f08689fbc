#include "read/tools/link_errors.h"

#include "base/text.h"
#include "read/text/scan.h"

#include <ctype.h>

/* MSVC's codes and GNU ld's "(.text+0x1f):" are the same in every language. With debug information,
 * ld gives a source line in place of the section, and only its words are left to go by. */
static const char *const markers[] = {
    "LNK2001",
    "LNK2019",
    "undefined reference",
    "undefined symbol",
    "unresolved extern",
    "referenced from",
    "(.text",
    "未定义的引用",
    "未定義的參考",
    "未定義參考",
    "无法解析的外部符号",
    "定義されていない参照",
    "definierter Verweis",
    "indéfinie",
    "sin definir",
    "non definito",
    "ссылка на",
};

/* What follows one of these is the user's function, not the missing one. */
static const char *const callers[] = {"referenced in function", "函数"};

/* Prefixes, not just "cuda": users name their own functions cudaAdd. The first match decides. */
static const struct {
    const char *prefix;
    enum missing_part part;
} symbols[] = {
    {"cudaRegisterLinkedBinary", MISSING_DEVICE_LINK},
    {"cudaRegister", MISSING_RUNTIME},
    {"cudaUnregister", MISSING_RUNTIME},
    {"cudaInitModule", MISSING_RUNTIME},
    {"cudaMalloc", MISSING_RUNTIME},
    {"cudaFree", MISSING_RUNTIME},
    {"cudaMem", MISSING_RUNTIME},
    {"cudaHost", MISSING_RUNTIME},
    {"cudaLaunch", MISSING_RUNTIME},
    {"cudaConfigureCall", MISSING_RUNTIME},
    {"cudaSetupArgument", MISSING_RUNTIME},
    {"cudaPushCall", MISSING_RUNTIME},
    {"cudaPopCall", MISSING_RUNTIME},
    {"cudaGetDevice", MISSING_RUNTIME},
    {"cudaGetError", MISSING_RUNTIME},
    {"cudaGetLastError", MISSING_RUNTIME},
    {"cudaPeekAtLastError", MISSING_RUNTIME},
    {"cudaSetDevice", MISSING_RUNTIME},
    {"cudaDevice", MISSING_RUNTIME},
    {"cudaThread", MISSING_RUNTIME},
    {"cudaStream", MISSING_RUNTIME},
    {"cudaEvent", MISSING_RUNTIME},
    {"cudaFunc", MISSING_RUNTIME},
    {"cudaGraph", MISSING_RUNTIME},
    {"cudaOccupancy", MISSING_RUNTIME},
    {"cudaBindTexture", MISSING_RUNTIME},
    {"cudaCreateChannelDesc", MISSING_RUNTIME},
    {"cudaCreateTextureObject", MISSING_RUNTIME},
    {"cudaDriverGetVersion", MISSING_RUNTIME},
    {"cudaRuntimeGetVersion", MISSING_RUNTIME},
    {"cutCheck", MISSING_CUTIL},
    {"cutGet", MISSING_CUTIL},
    {"cutCreateTimer", MISSING_CUTIL},
    {"cutStartTimer", MISSING_CUTIL},
    {"cutStopTimer", MISSING_CUTIL},
    {"cutResetTimer", MISSING_CUTIL},
    {"cutDeleteTimer", MISSING_CUTIL},
    {"cutCompare", MISSING_CUTIL},
    {"cutFindFilePath", MISSING_CUTIL},
    {"cutLoadP", MISSING_CUTIL},
    {"cutSaveP", MISSING_CUTIL},
    {"cutReadFile", MISSING_CUTIL},
    {"cutWriteFile", MISSING_CUTIL},
    {"cutFree", MISSING_CUTIL},
};

static bool has_marker(const char *line)
{
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        if (scan_contains(line, markers[i]))
            return true;
    return false;
}

static const char *end_of_symbols(const char *line)
{
    for (size_t i = 0; i < COUNT_OF(callers); i++)
        if (scan_past(&line, callers[i]))
            return line;
    return line + strlen(line);
}

/* A word is no symbol if it is part of a path, or has the arguments of a C++ function. */
static unsigned part_of(const char *word, const char *end)
{
    if (*end == '/' || *end == '\\' || *end == '(' ||
        (*end == '.' && isalpha((unsigned char)end[1])))
        return 0;
    word += strspn(word, "_");
    if (text_starts_with(word, "imp_"))
        word += 3 + strspn(word + 3, "_");
    for (size_t i = 0; i < COUNT_OF(symbols) && text_starts_with(word, "cu"); i++)
        if (text_starts_with(word, symbols[i].prefix))
            return symbols[i].part;
    return 0;
}

unsigned link_error_missing(const char *line, const char **symbol_end)
{
    if ((!strstr(line, "cuda") && !strstr(line, "cut")) || !has_marker(line))
        return 0;
    unsigned part = 0;

    for (const char *word = line, *stop = end_of_symbols(line); word < stop && !part;) {
        const char *end = word;

        while (isalnum((unsigned char)*end) || *end == '_')
            end++;
        part = end > word ? part_of(word, end) : 0;
        *symbol_end = end;
        word = end + 1;
    }
    return part;
}
