// Each target takes any bytes, and throws if a property that should hold for them does not.
#pragma once

#include <string_view>

namespace tenet::fuzz {

void avro_format(std::string_view input);
void json_schemas(std::string_view input);
void protobuf_schemas(std::string_view input);
void records(std::string_view input);
void requests(std::string_view input);
void files(std::string_view input);

}  // namespace tenet::fuzz
