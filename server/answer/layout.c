#include "answer/layout.h"

#include "answer/answer.h"
#include "answer/layout_code.h"
#include "base/fields.h"
#include "base/json_text.h"
#include "contract/remark_json.h"

bool layout_input_from_json(const json_t *object, const struct device_finder *devices,
                            struct layout_input *input, struct problem *problem)
{
    static const char *const names[] = {"source", "gpu"};
    const json_t *gpu = fields_get(object, "gpu");

    *input = (struct layout_input){.has_gpu = gpu != NULL};
    return fields_check(object, "layout", names, COUNT_OF(names), problem) &&
           fields_read_text(object, "source", LAYOUT_MAX_SOURCE_CHARACTERS, &input->source,
                            problem) &&
           (input->source || problem_missing(problem, "source", PHRASE("expected.declarations"))) &&
           (!gpu || gpu_from_json(gpu, devices, &input->gpu, problem));
}

json_t *layout_input_to_json(const struct layout_input *input)
{
    return json_pack("{s:s, s:o*}", "source", input->source, "gpu",
                     input->has_gpu ? gpu_to_json(&input->gpu) : NULL);
}

static json_t *name_to_json(const struct token *name)
{
    return name ? json_stringn(name->start, name->size) : json_null();
}

static json_t *variable_to_json(const struct variable *variable)
{
    const struct declaration *declared = &variable->declared;
    json_t *dims = json_array();

    for (int i = 0; i < declared->dim_count; i++)
        json_array_append_new(dims, fields_integer_or_null(declared->dims[i], 0));
    return json_pack("{s:o, s:o, s:o, s:I, s:I, s:b, s:o, s:o, s:o, s:o, s:i, s:i}", "name",
                     name_to_json(declared->name), "type", layout_code_type(declared), "dims", dims,
                     "element_bytes", (json_int_t)declared->element.size, "alignment",
                     (json_int_t)declared->alignment, "dynamic", variable->is_dynamic, "offset",
                     fields_integer_or_null(variable->offset, LAYOUT_UNKNOWN), "bytes",
                     fields_integer_or_null(variable->bytes, LAYOUT_UNKNOWN), "padding_before",
                     variable->offset < 0 ? json_null() : json_integer(variable->padding), "kernel",
                     name_to_json(variable->kernel), "line", declared->name->line, "column",
                     declared->name->column);
}

static json_t *warnings_to_json(const struct language *language, const struct layout_input *input,
                                const struct layout *layout)
{
    json_t *list = json_array();
    const struct gpu *gpu = &input->gpu;
    int64_t limit = input->has_gpu ? gpu_max_static_shared(gpu) : 48 * KIB;
    const char *key = input->has_gpu ? "layout.over_gpu_limit" : "layout.over_limit";

    for (size_t i = 0; i < layout->warnings.count; i++)
        json_array_append_new(list, remark_to_json(language, &layout->warnings.items[i]));
    if (layout->static_bytes > limit)
        json_array_append_new(
            list, json_pack("{s:s, s:o, s:n, s:n}", "code", "static_limit", "message",
                            language_say_json(language, SENTENCE(key, NUMBER("limit", limit),
                                                                 TEXT("gpu", gpu->name))),
                            "line", "column"));
    return list;
}

static json_t *present(const struct language *language, const struct layout_input *input,
                       const struct layout *layout)
{
    json_t *variables = json_array();
    const char *key = !layout->count          ? "layout.empty"
                      : layout->padding_bytes ? "layout.padded"
                                              : "layout.tight";

    for (size_t i = 0; i < layout->count; i++)
        json_array_append_new(variables, variable_to_json(&layout->variables[i]));
    return json_pack(
        "{s:o, s:o, s:I, s:I, s:o, s:o, s:o, s:o, s:o}", "layout", layout_input_to_json(input),
        "variables", variables, "static_bytes", (json_int_t)layout->static_bytes, "padding_bytes",
        (json_int_t)layout->padding_bytes, "dynamic_bytes",
        fields_integer_or_null(layout->dynamic_bytes, LAYOUT_UNKNOWN), "message",
        language_say_json(language, SENTENCE(key, NUMBER("bytes", layout->static_bytes),
                                             NUMBER("padding", layout->padding_bytes))),
        "note", language_say_json(language, PHRASE("layout.compiler")), "warnings",
        warnings_to_json(language, input, layout), "cuda_lines", layout_code_lines(layout));
}

bool answer_layout(const struct question *question, struct text *out)
{
    struct problem *problem = question->problem;
    struct layout_input input;

    if (!layout_input_from_json(question->input, question->devices, &input, problem))
        return false;
    struct layout *layout =
        layout_read(input.source, input.has_gpu ? input.gpu.capability : 0, NULL);
    bool is_read =
        layout && (!layout->error.code || remark_refuse(&layout->error, "source", 0, problem));

    if (is_read)
        json_text_format(out, "%p", present(problem->language, &input, layout));
    layout_free(layout);
    return is_read;
}
