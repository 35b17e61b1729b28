// A schema of any format, parsed together with what it refers to.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "format/format.h"
#include "format/incompatibility.h"
#include "format/source.h"
#include "format/tags.h"

namespace tenet {

// Immutable, so safe on any thread.
class ParsedSchema {
 public:
  static Result<std::shared_ptr<const ParsedSchema>> parse(Format format, const Source& source,
                                                           const ParseOptions& options);
  virtual ~ParsedSchema() = default;

  // The text that is stored and hashed: the same bytes as Confluent's.
  [[nodiscard]] virtual std::string canonical_text() const = 0;
  [[nodiscard]] virtual Result<std::string> normalized_text() const = 0;
  // For the `format` parameter. An unknown one gives the canonical text.
  [[nodiscard]] virtual Result<std::string> formatted_text(std::string_view format) const = 0;

  // Whether a lookup of one finds the other. Both must be of one format, here and in `can_read`.
  [[nodiscard]] virtual bool equivalent(const ParsedSchema& other) const = 0;
  [[nodiscard]] virtual Result<Incompatibilities> can_read(const ParsedSchema& writer,
                                                           const CheckOptions& options,
                                                           Budget& budget) const = 0;

  [[nodiscard]] virtual bool has_top_level_field(std::string_view name) const = 0;
  [[nodiscard]] virtual Result<std::vector<EntityTags>> inline_tags() const = 0;
  [[nodiscard]] virtual Result<std::string> edit_tags(const TagEdits& edits) const = 0;

  [[nodiscard]] virtual size_t memory_bytes() const = 0;
};

}  // namespace tenet
