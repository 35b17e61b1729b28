// What must hold for the schemas of every format.
#pragma once

#include <memory>

#include "fuzz/parts.h"
#include "schema/parsed_schema.h"

namespace tenet::fuzz {

// Takes an older schema, a newer one, and one that both may refer to as "other". It parses, prints,
// tags, compares and explains them.
class SchemaPair {
 public:
  SchemaPair(Format format, Parts& parts);

  // Each is null if its text is no schema.
  [[nodiscard]] const ParsedSchema* older() const { return older_.get(); }
  [[nodiscard]] const ParsedSchema* newer() const { return newer_.get(); }
  // Whether the newer could be registered.
  [[nodiscard]] bool is_strictly_valid() const { return is_strictly_valid_; }
  [[nodiscard]] Result<std::shared_ptr<const ParsedSchema>> parse(std::string_view text,
                                                                  bool strict = false) const;

  void check_texts() const;
  // Whether the newer is a valid new schema, and may follow the older under BACKWARD.
  bool check_evolution() const;

 private:
  void check_normal_form() const;
  void check_tags() const;

  Format format_;
  std::string_view older_text_;
  std::string_view newer_text_;
  std::vector<Import> imports_;
  std::shared_ptr<const ParsedSchema> older_;
  std::shared_ptr<const ParsedSchema> newer_;
  bool is_strictly_valid_ = false;
  bool is_utf8_ = false;  // As all texts are that come from a request or a file.
};

// Small enough to keep a fuzzer quick.
constexpr size_t most_steps = 200'000;

}  // namespace tenet::fuzz
