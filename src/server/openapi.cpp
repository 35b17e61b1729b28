#include "server/openapi.h"

#include "base/failure.h"
#include "json/parse.h"
#include "json/writer.h"

namespace tenet::server {
namespace {

void merge(json::Value& into, const json::Value& part) {
  TENET_ASSERT(into.if_object() != nullptr && part.if_object() != nullptr);
  for (const auto& [key, value] : *part.if_object()) {
    json::Value* known = into.find(key);
    known != nullptr ? merge(*known, value) : into.set(key, value);
  }
}

}  // namespace

// Each file of openapi/ describes one group of routes. No two may give the same member a value.
std::string_view openapi_document() {
  static constexpr std::pair<std::string_view, std::string_view> parts[] = {
#include "openapi.inc"
  };
  static const std::string document = [] {
    json::Value whole = json::Object();
    for (const auto& [name, text] : parts) merge(whole, json::parse(text).value());
    return json::to_text(whole);
  }();
  return document;
}

}  // namespace tenet::server
