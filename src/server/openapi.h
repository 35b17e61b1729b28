#pragma once

#include <string_view>

namespace tenet::server {

// The text of openapi.json, which describes every row of the route table.
std::string_view openapi_document();

}  // namespace tenet::server
