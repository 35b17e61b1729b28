// All of a serializer but the encoding itself: choosing the subject and schema, and framing.
#pragma once

#include "serde/core/cache.h"
#include "serde/core/catalog.h"

namespace tenet::serde::detail {

// The schema that a record was built with.
struct OwnSchema {
  SharedModel model;  // Null if there is none.
  api::Content content;
};

// Fails unless `selected` can read all that is written with `own`.
Status check_readable(const Model& selected, const Model& own);

class Writing {
 public:
  // `schema` is for a serializer whose records do not bring their own.
  static Result<std::shared_ptr<const Writing>> create(const Setup& setup, const Parsers& parsers,
                                                       const api::Content* schema = nullptr);
  Writing(Catalog catalog, OwnSchema schema);

  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const OwnSchema& schema() const { return schema_; }

  // `describe()` gives the OwnSchema of `type`, and is called only for a new topic or type. Its
  // model must keep `type` from being reused. `encode(encoder, prefix, out)` appends the prefix and
  // the record, which lets it grow `out` once.
  template <class Describe, class Encode>
  [[gnu::always_inline]] Result<Payload> write(std::string_view topic, const void* type,
                                               const Describe& describe, const Encode& encode,
                                               std::string& out, SchemaHeader* header) const {
    const Options& options = catalog_.options();
    const bool in_header = options.framing == Framing::header;
    if (in_header && header == nullptr) [[unlikely]]
      return missing_header();
    const auto* route = static_cast<const Route*>(cache_.find(topic, type));
    if (route == nullptr) [[unlikely]] {
      TENET_ASSIGN(route, find_route({topic, type}, std::cref(describe)));
    }
    const size_t start = out.size();
    if (Status status = encode(*route->encoder, in_header ? std::string_view() : route->frame, out);
        !status) [[unlikely]] {
      out.resize(start);
      return Failure(std::move(status.error()));
    }
    if (header != nullptr) {
      header->name = in_header ? header_name(options.role) : std::string_view();
      header->value = in_header ? route->frame : std::string_view();
    }
    return std::string_view(out.data() + start, out.size() - start);
  }

  // A record of the serializer's own schema, given as JSON text.
  Result<Payload> write_json(std::string_view topic, std::string_view json, std::string& out,
                             SchemaHeader* header) const;

  // Registers the schema or looks it up, as the settings say.
  [[nodiscard]] Result<RegisteredSchema> identify(std::string_view subject,
                                                  const OwnSchema& own) const;

 private:
  struct Route {
    std::string frame;
    std::unique_ptr<const Encoder> encoder;
    SharedModel own;
    SchemaUse use;
  };
  using Describer = std::function<Result<OwnSchema>()>;

  static Failure missing_header();
  Result<const Route*> find_route(const CacheKey& key, const Describer& describe) const;
  [[nodiscard]] Result<std::shared_ptr<const Route>> load_route(std::string_view topic,
                                                                const Describer& describe) const;
  [[nodiscard]] Result<std::shared_ptr<const Route>> refresh(
      std::shared_ptr<const Route> old) const;
  [[nodiscard]] Result<RegisteredSchema> select(std::string_view subject,
                                                const OwnSchema& own) const;
  [[nodiscard]] Result<std::shared_ptr<const Route>> route_to(const RegisteredSchema& registered,
                                                              std::string subject,
                                                              SharedModel own) const;

  Catalog catalog_;
  OwnSchema schema_;
  mutable Cache cache_;
};

}  // namespace tenet::serde::detail
