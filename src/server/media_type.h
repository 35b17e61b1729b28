// The three names under which Confluent's API speaks JSON.
#pragma once

#include <string_view>

#include "base/failure.h"

namespace tenet::server {

constexpr std::string_view preferred_media_type = "application/vnd.schemaregistry.v1+json";

// The one that suits an `Accept` header best.
Result<std::string_view> negotiate(std::string_view accept);

Status check_content_type(std::string_view content_type);

}  // namespace tenet::server
