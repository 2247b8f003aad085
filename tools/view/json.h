// Recordings as the page gets them. editors/web/src/replay/format.ts has the same shapes.
#pragma once

#include "tools/outline/json.h"
#include "tools/view/places.h"

namespace bhv::view {

using outline::Json;

// Without the tracks' entries, and without the frames and programs that the page has already.
Json recording_json(const Recording& recording, size_t first_frame = 0, size_t first_program = 0);
Json places_json(const Places& places);

std::string base64(std::string_view bytes);

}  // namespace bhv::view
