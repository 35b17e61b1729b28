#pragma once

#include <string_view>

namespace tenet::server {

std::string_view version();

// The release of Confluent Schema Registry whose API this one gives.
constexpr std::string_view confluent_version = "8.3.1";

}  // namespace tenet::server
