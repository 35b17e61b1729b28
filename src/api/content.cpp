#include "api/content.h"

#include <boost/endian/conversion.hpp>

#include "base/digest.h"

namespace tenet::api {
namespace {

constexpr char present = '\x01';

void append(std::string& out, const std::string& text) { out += text; }

void append(std::string& out, const StringSet& texts) {
  for (const std::string& text : texts) out += text;
}

template <class T>
void append(std::string& out, const StringMap<T>& entries) {
  for (const auto& [key, value] : entries) append(out += key, value);
}

void append(std::string& out, const Rule& rule) {
  out.append(rule.name).append(rule.doc).append(name_of(rule.kind)).append(name_of(rule.mode));
  append(out += rule.type, rule.tags);
  append(out, rule.params);
  out.append(rule.expr).append(rule.on_success).append(rule.on_failure);
  if (rule.disabled) out += present;
}

}  // namespace

void write_content(json::Writer& out, const Attributes& attributes, std::string_view text) {
  write_members(out, attributes);
  out.key("schema").string(text);
}

Guid guid_of(const Attributes& attributes, std::string_view canonical_text) {
  std::string rest;
  for (const Reference& reference : attributes.references) {
    const int32_t version = boost::endian::native_to_big(reference.version);
    rest.append(reference.name).append(reference.subject).append(bytes_of(version));
  }
  if (const auto& metadata = attributes.metadata) {
    append(rest += present, metadata->tags);
    append(rest, metadata->properties);
    append(rest, metadata->sensitive);
  }
  if (const auto& rules = attributes.rule_set) {
    rest += present;
    for (const auto phase : RuleSet::phases) {
      for (const Rule& rule : *rules.*phase) append(rest, rule);
    }
    if (rules->enable_at) rest += name_of(*rules->enable_at);
  }
  return {md5({canonical_text, rest})};
}

}  // namespace tenet::api
