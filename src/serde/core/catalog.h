// The questions that serializers and deserializers both ask of a provider. Safe on any thread.
#pragma once

#include <tenet/serde/provider.h>

#include "serde/core/model.h"

namespace tenet::serde::detail {

// Parses a schema with all that it refers to. `holder`, a subject, gives the references a context.
// `provider` may be null if there are none.
Result<SharedModel> parse_content(const Parsers& parsers, SchemaProvider* provider,
                                  const api::Content& content, std::string_view holder);

// Puts `doing` in front of a failure's message, and keeps its code.
template <class T>
Result<T> explained(Result<T> result, std::string_view doing) {
  if (result) return result;
  return fail(result.error().code, "{}: {}", doing, result.error().message);
}

class Catalog {
 public:
  static Result<Catalog> create(const Setup& setup, Options::Side side, const Parsers& parsers);

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] SchemaProvider& provider() const { return *provider_; }

  // Refuses a schema with rules that a client would have to run.
  [[nodiscard]] Status check_rules(const api::Content& content) const;
  // Also checks the rules.
  [[nodiscard]] Result<SharedModel> parse(const api::Content& content,
                                          std::string_view holder = {}) const;

  // Empty if the subject depends on the record's name, which `record_subject` then takes.
  [[nodiscard]] Result<std::string> topic_subject(std::string_view topic) const;
  [[nodiscard]] Result<std::string> record_subject(std::string_view topic,
                                                   std::string_view record_name) const;

  [[nodiscard]] Result<RegisteredSchema> by_id(const SchemaId& id, std::string_view subject) const;
  // The latest version, or the latest with the metadata that the settings ask for.
  [[nodiscard]] Result<RegisteredSchema> latest(std::string_view subject) const;
  // What tells a provider that a schema is `model`. It is valid while both objects live.
  [[nodiscard]] Matching matching(const Model& model) const;

 private:
  Options options_;
  Parsers parsers_{};
  std::shared_ptr<SchemaProvider> provider_;
};

}  // namespace tenet::serde::detail
