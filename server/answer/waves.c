#include "answer/waves.h"

#include "base/fields.h"
#include "base/json_text.h"
#include "model/waves.h"

static double last_wave_fill(const struct waves *waves)
{
    return (double)waves->last_wave_blocks / (double)waves->blocks_at_once;
}

static const char *detail_key(const struct waves *waves)
{
    if (waves->count == 0)
        return "waves.no_cap";
    if (waves->idle_sms > 0)
        return "waves.idle_sms";
    if (waves->last_wave_blocks == waves->blocks_at_once)
        return "waves.all_full";
    return waves->count == 1 ? "waves.too_small" : "waves.last_wave";
}

static json_t *detail_to_json(const struct language *language, const struct scenario *scenario,
                              const struct waves *waves)
{
    int64_t below = waves->full_grid_below, above = waves->full_grid_above;
    struct text text = {0};

    language_say(language,
                 SENTENCE(detail_key(waves), NUMBER("blocks", waves->last_wave_blocks),
                          NUMBER("fill", last_wave_fill(waves)), NUMBER("idle", waves->idle_sms),
                          NUMBER("limit", scenario->gpu.arch.max_grid_dims[0])),
                 &text);
    if (below || above)
        language_say_next(language,
                          SENTENCE(below && above ? "waves.full_grids" : "waves.full_grid",
                                   NUMBER("grid", below ? below : above), NUMBER("other", above)),
                          &text);
    return json_text_take_string(&text);
}

json_t *waves_to_json(const struct language *language, const struct scenario *scenario,
                      const struct occupancy *result)
{
    int64_t sm_count = waves_sm_count(&scenario->gpu, &scenario->launch);

    if (result->blocks_per_sm == 0 || sm_count == 0)
        return json_null();
    struct waves waves = waves_of(&scenario->gpu, &scenario->launch, result->blocks_per_sm);
    json_t *message = language_say_json(
        language, SENTENCE(waves.count ? "waves.count" : "waves.at_once", NUMBER("sms", sm_count),
                           NUMBER("count", waves.count), NUMBER("at_once", waves.blocks_at_once),
                           NUMBER("per_sm", result->blocks_per_sm)));

    return json_pack("{s:I, s:I, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}",                  //
                     "sm_count", (json_int_t)sm_count,                                      //
                     "blocks_at_once", (json_int_t)waves.blocks_at_once,                    //
                     "count", fields_integer_or_null(waves.count, 0),                       //
                     "last_wave_blocks", fields_integer_or_null(waves.last_wave_blocks, 0), //
                     "last_wave_fill",
                     waves.count ? json_real(last_wave_fill(&waves)) : json_null(),        //
                     "idle_sms", waves.count ? json_integer(waves.idle_sms) : json_null(), //
                     "full_grid_below", fields_integer_or_null(waves.full_grid_below, 0),  //
                     "full_grid_above", fields_integer_or_null(waves.full_grid_above, 0),  //
                     "message", message,                                                   //
                     "detail", detail_to_json(language, scenario, &waves));
}
