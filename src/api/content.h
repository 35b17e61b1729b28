// What a schema ID stands for.
#pragma once

#include <tenet/guid.h>

#include "api/metadata.h"
#include "api/rule_set.h"
#include "format/format.h"
#include "format/source.h"

namespace tenet {

constexpr Code code_for_unknown(Format) { return Code::invalid_schema; }

}  // namespace tenet

namespace tenet::api {

constexpr auto members_of(Of<Reference>) {
  return std::tuple{Member{"name", &Reference::name}, Member{"subject", &Reference::subject},
                    Member{"version", &Reference::version}};
}

constexpr auto members_of(Of<Attributes>) {
  return std::tuple{
      Member{"schemaType", &Attributes::format}, Member{"references", &Attributes::references},
      Member{"metadata", &Attributes::metadata}, Member{"ruleSet", &Attributes::rule_set}};
}

// The members that a reply gives a schema's content. The text comes last.
void write_content(json::Writer& out, const Attributes& attributes, std::string_view text);

// Confluent's hash. It leaves out the format and joins its parts with no separators, so equal GUIDs
// do not prove equal content.
Guid guid_of(const Attributes& attributes, std::string_view canonical_text);

}  // namespace tenet::api
