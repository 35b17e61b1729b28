// The values of the records that only Tenet reads, and the header that marks all of its records.
#pragma once

#include "api/codec.h"
#include "registry/schema.h"

namespace tenet::store {

// Its value tells one primary's records from another's.
constexpr const char* mark_header = "tenet";

// The last record of every batch.
struct Primary {
  std::string log;   // Made by the first primary, so a topic made anew has another.
  std::string term;  // Made at each takeover. Whoever forwards a request must know it.
  std::string url;
  // Kept here, so that it never restarts, whatever becomes of the audit topic.
  int64_t audit_sequence = 0;
};

// Enough of a term to tell it from others, and too little to forward with.
inline std::string_view mark_of(std::string_view term) { return term.substr(0, 8); }

constexpr auto members_of(api::Of<Primary>) {
  using api::Member;
  return std::tuple{Member{"log", &Primary::log}, Member{"term", &Primary::term},
                    Member{"url", &Primary::url}, Member{"audit", &Primary::audit_sequence}};
}

// A registry::Outline, in members that JSON can carry.
struct OutlineValue {
  std::string guid;
  Format format = Format::avro;
  int64_t meaning = 0;
  int64_t shape = 0;
};

constexpr auto members_of(api::Of<OutlineValue>) {
  using api::Member;
  return std::tuple{
      Member{"guid", &OutlineValue::guid}, Member{"schemaType", &OutlineValue::format},
      Member{"meaning", &OutlineValue::meaning}, Member{"shape", &OutlineValue::shape}};
}

}  // namespace tenet::store
