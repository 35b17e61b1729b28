#pragma once

#include <string_view>

namespace tenet::avro::detail {

// As `is_valid_utf8`, at the speed that record data calls for.
bool is_utf8(std::string_view text);

}  // namespace tenet::avro::detail
