#include "shader/ptx.h"

#include <inttypes.h>

#include "base/text.h"
#include "job/ptx.h"

/* Takes the text up to the next constant, and that constant. */
static bool take_constant(vly_slice *rest, vly_slice *before, uint32_t *id) {
    const char *at = vly_slice_find(*rest, vly_slice_of(VLY_PTX_CONSTANT));
    if (!at)
        return false;
    *before = vly_slice_between(rest->data, at);
    *id = 0;
    for (at += strlen(VLY_PTX_CONSTANT); at < vly_slice_end(*rest) && vly_is_digit(*at); at++)
        *id = *id * 10 + (uint32_t)(*at - '0');
    *rest = vly_slice_between(at, vly_slice_end(*rest));
    return true;
}

uint64_t vly_ptx_constants(vly_slice code) {
    uint64_t found = 0;
    vly_slice before;
    for (uint32_t id; take_constant(&code, &before, &id);)
        found |= UINT64_C(1) << id;
    return found;
}

const char *vly_ptx_specialize(vly_arena *arena, vly_slice code, const vly_constant *constants,
                               size_t count) {
    vly_text text = {.arena = arena};
    vly_text_put(&text, VLY_PTX_HEADING);
    vly_slice before;
    for (uint32_t id; take_constant(&code, &before, &id);) {
        uint64_t bits = 0;
        for (size_t i = 0; i < count; i++)
            bits = constants[i].id == id ? constants[i].bits : bits;
        vly_text_add(&text, before);
        vly_text_format(&text, "%" PRIu64, bits);
    }
    vly_text_add(&text, code);
    return vly_text_status(&text) == VLY_OK ? vly_text_string(&text) : NULL;
}
