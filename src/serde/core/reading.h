// All of a deserializer but the decoding itself: unframing, and choosing the two schemas.
#pragma once

#include "serde/core/cache.h"
#include "serde/core/catalog.h"

namespace tenet::serde::detail {

class Reading {
 public:
  // Fetches the pinned readers.
  static Result<std::shared_ptr<const Reading>> create(const Setup& setup, const Parsers& parsers,
                                                       const std::optional<api::Content>& reader);
  explicit Reading(Catalog catalog);

  // `type` is null, or stands for a type that fixes the reader: `describe()` then gives its Model,
  // and is called only for a new topic or writer. `decode(decoder, framed)` reads the record.
  template <class Describe, class Decode>
  [[gnu::always_inline]] Result<Decoded> read(const Received& record, const void* type,
                                              const Describe& describe,
                                              const Decode& decode) const {
    if (!record.payload) return Decoded();
    const Options& options = catalog_.options();
    Framed framed;
    if (!unframe(record, options.framing, options.role, framed)) [[unlikely]] {
      return bad_frame(record, options.framing, options.role);
    }
    const auto* plan = static_cast<const Plan*>(cache_.find(record.topic, type, framed.writer));
    if (plan == nullptr) [[unlikely]] {
      TENET_ASSIGN(plan, find_plan({record.topic, type, framed.writer}, record.topic, framed,
                                   std::cref(describe)));
    }
    if (plan->record_name) [[unlikely]] {
      TENET_ASSIGN(plan, plan_for_name(*plan, record.topic, framed));
    }
    TENET_TRY(decode(*plan->decoder, framed));
    if (framed.writer.is_guid != 0) return Decoded{framed.writer.unpacked()};
    // Built in place: copying it just after writing its parts stalls the processor for 15 ns.
    return Result<Decoded>(tl::in_place, static_cast<int32_t>(framed.writer.low));
  }

  // With the reader that the settings select.
  template <class Decode>
  Result<Decoded> read(const Received& record, const Decode& decode) const {
    return read(record, nullptr, [] { return Result<SharedModel>(); }, decode);
  }

 private:
  struct Plan {
    std::unique_ptr<const Decoder> decoder;
    SchemaUse use;  // Of the writer.
    SharedModel writer;
    SharedModel reader;
    // Set if the reader is a subject's latest version.
    std::string followed_subject;
    std::optional<int32_t> followed_id;
    // Set if the reader is only for this one of the writer's Protobuf messages.
    std::optional<std::string> record_name;
  };
  using SharedPlan = std::shared_ptr<const Plan>;
  using Describer = std::function<Result<SharedModel>()>;

  Result<const Plan*> find_plan(const CacheKey& key, std::string_view topic, const Framed& framed,
                                const Describer& describe) const;
  Result<const Plan*> plan_for_name(const Plan& first, std::string_view topic,
                                    const Framed& framed) const;
  [[nodiscard]] Result<SharedPlan> load_plan(std::string_view topic, const Framed& framed,
                                             const Describer& describe) const;
  // `old` is kept if the latest version is still its reader.
  [[nodiscard]] Result<SharedPlan> follow_latest(Plan plan, SharedPlan old) const;
  [[nodiscard]] Result<SharedPlan> completed(Plan plan) const;
  // Null if no pin applies.
  [[nodiscard]] Result<SharedModel> pinned_reader(const RegisteredSchema& writer,
                                                  const Model& model,
                                                  const std::string& topic_subject) const;
  [[nodiscard]] Result<std::vector<std::string>> holders_of(const RegisteredSchema& writer,
                                                            const Model& model,
                                                            const std::string& topic_subject) const;

  Catalog catalog_;
  SharedModel reader_;
  std::map<std::string, SharedModel> pinned_;
  mutable Cache cache_;
};

}  // namespace tenet::serde::detail
