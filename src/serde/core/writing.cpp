#include "serde/core/writing.h"

namespace tenet::serde::detail {
namespace {

SchemaId id_of(const RegisteredSchema& schema) {
  return schema.id ? SchemaId(*schema.id) : SchemaId(schema.guid.value_or(Guid()));
}

}  // namespace

Status check_readable(const Model& selected, const Model& own) {
  Budget budget(Limits().check_steps);
  TENET_ASSIGN(const Incompatibilities found, selected.can_read(own, budget));
  if (found.empty()) return {};
  return fail(Code::incompatible_schema,
              "Incompatible schema: the selected one (new) cannot read the record's own (old). {}",
              found.front().message);
}

Result<std::shared_ptr<const Writing>> Writing::create(const Setup& setup, const Parsers& parsers,
                                                       const api::Content* schema) {
  TENET_ASSIGN(Catalog catalog, Catalog::create(setup, Options::Side::writing, parsers));
  OwnSchema own;
  if (schema != nullptr) {
    own.content = *schema;
    TENET_ASSIGN(own.model, catalog.parse(*schema));
  }
  return std::make_shared<const Writing>(std::move(catalog), std::move(own));
}

Writing::Writing(Catalog catalog, OwnSchema schema)
    : catalog_(std::move(catalog)),
      schema_(std::move(schema)),
      cache_(catalog_.options().cache_capacity, catalog_.provider(),
             catalog_.options().state_life) {}

Result<Payload> Writing::write_json(std::string_view topic, std::string_view json, std::string& out,
                                    SchemaHeader* header) const {
  return write(
      topic, nullptr, [&] { return Result<OwnSchema>(schema_); },
      [&](const Encoder& encoder, std::string_view prefix, std::string& bytes) {
        return encoder.from_json(json, bytes += prefix);
      },
      out, header);
}

Failure Writing::missing_header() {
  return fail(Code::invalid_setting,
              "The schema ID goes in a header, so serialize needs a SchemaHeader to fill in");
}

Result<const Writing::Route*> Writing::find_route(const CacheKey& key,
                                                  const Describer& describe) const {
  const auto load = [&](const std::shared_ptr<const void>& expired) -> Result<Cache::Loaded> {
    TENET_ASSIGN(const auto route, expired ? refresh(std::static_pointer_cast<const Route>(expired))
                                           : load_route(key.topic, describe));
    return Cache::Loaded{route, catalog_.options().latest_life, route->use};
  };
  TENET_ASSIGN(const void* route, cache_.fill(key, std::cref(load)));
  return static_cast<const Route*>(route);
}

Result<std::shared_ptr<const Writing::Route>> Writing::load_route(std::string_view topic,
                                                                  const Describer& describe) const {
  TENET_ASSIGN(std::string subject, catalog_.topic_subject(topic));
  TENET_ASSIGN(OwnSchema own, describe());
  if (subject.empty() && (own.model || catalog_.options().follows_latest())) {
    TENET_ASSIGN(subject,
                 catalog_.record_subject(topic, own.model ? own.model->record_name(nullptr) : ""));
  }
  TENET_ASSIGN(const RegisteredSchema registered, select(subject, own));
  return route_to(registered, std::move(subject), std::move(own.model));
}

Result<std::shared_ptr<const Writing::Route>> Writing::refresh(
    std::shared_ptr<const Route> old) const {
  TENET_ASSIGN(const RegisteredSchema latest, catalog_.latest(old->use.subject));
  if (id_of(latest) == old->use.id) return old;
  return route_to(latest, old->use.subject, old->own);
}

Result<RegisteredSchema> Writing::identify(std::string_view subject, const OwnSchema& own) const {
  SchemaProvider& provider = catalog_.provider();
  const Matching matching = catalog_.matching(*own.model);
  if (catalog_.options().selection == Selection::registered) {
    return explained(provider.add(subject, own.content, matching),
                     fmt::format("Cannot register the schema under '{}'", excerpt(subject)));
  }
  return explained(
      provider.by_content(subject, own.content, matching),
      fmt::format("Cannot find the schema under '{}', and auto.register.schemas is off",
                  excerpt(subject)));
}

Result<RegisteredSchema> Writing::select(std::string_view subject, const OwnSchema& own) const {
  const Options& options = catalog_.options();
  if (options.uses_own_schema()) return identify(subject, own);
  if (options.follows_latest()) return catalog_.latest(subject);
  return catalog_.by_id(options.selection == Selection::by_id ? SchemaId(options.id) : options.guid,
                        subject);
}

Result<std::shared_ptr<const Writing::Route>> Writing::route_to(const RegisteredSchema& registered,
                                                                std::string subject,
                                                                SharedModel own) const {
  const Options& options = catalog_.options();
  // Parsed even when it is the record's own: the registry may have added rules or normalized it.
  TENET_ASSIGN(const SharedModel model,
               catalog_.parse(registered.content,
                              registered.subject.empty() ? subject : registered.subject));
  if (own && own->format() != model->format()) {
    return fail(Code::incompatible_schema,
                "Incompatible schema: the one selected for '{}' is of another format",
                excerpt(subject));
  }
  if (own && options.strict && !options.uses_own_schema()) {
    TENET_TRY(check_readable(*model, *own));
  }
  auto route = std::make_shared<Route>();
  TENET_ASSIGN(route->encoder, (own ? own : model)->encoder(*model, options));
  TENET_ASSIGN(route->frame, frame_for(registered, options.framing));
  route->frame += route->encoder->frame_suffix();
  route->own = std::move(own);
  route->use = {id_of(registered), std::move(subject)};
  return route;
}

}  // namespace tenet::serde::detail
