// The wording of errors in data. The codec's loops keep no path: it is found after the failure.
#pragma once

#include <string>
#include <string_view>

#include <tenet/avro/detail/reader.h>

#include "avro/codec/layout.h"
#include "base/failure.h"

namespace tenet::avro::detail {

// The step from a record, array or map to one of its parts: `.zip`, `[0]` or `["key"]`.
std::string path_step(const Shape& whole, size_t position, std::string_view key = {});

// "Field 'stops[0].zip': <what>", or just `what` for the whole value.
Failure data_error(std::string_view path, std::string what, Code code = Code::invalid_data);

std::string flaw_text(Flaw flaw, int64_t number = 0);

}  // namespace tenet::avro::detail
