#include "registry/facts.h"

#include <algorithm>
#include <set>

#include "base/digest.h"
#include "registry/imported_texts.h"

namespace tenet::registry {
namespace {

// Parsing counts against the budget of a check, at about this many bytes to a step.
constexpr size_t bytes_per_step = 4;

std::string key_of(const Linked::Closure& closure) {
  std::string key;
  for (const auto& [reference, body] : closure) key += bytes_of(body->serial());
  return key;
}

// Parsed attributes take many times the room of their JSON.
size_t size_of(const Body& body) { return body.json().size() + 10 * body.attribute_bytes(); }

void normalize(std::vector<Reference>& references) {
  std::ranges::stable_sort(references, [](const Reference& a, const Reference& b) {
    const int order = compare_as_utf16(a.subject, b.subject);
    return order != 0 ? order < 0 : a.version < b.version;
  });
  std::vector<Reference> distinct;
  std::set<std::tuple<std::string_view, int32_t, std::string_view>> seen;
  for (const Reference& it : references) {
    if (seen.emplace(it.subject, it.version, it.name).second) distinct.push_back(it);
  }
  references = std::move(distinct);
}

Status check_size(std::string_view text, std::string_view what, const Limits& limits) {
  if (text.size() <= limits.schema_bytes) return {};
  return over_limit(what, limits.schema_bytes, "max-schema-bytes", Code::schema_too_large);
}

}  // namespace

std::string Linked::key() const {
  const auto count = static_cast<uint32_t>(closure.size());
  return std::string(bytes_of(body->serial())).append(bytes_of(count)).append(key_of(closure));
}

FactSources::FactSources(ReadBody read, Limits bounds, size_t cache_bytes)
    : read_body(std::move(read)),
      limits(bounds),
      candidates(cache_bytes / 2),
      parsed(cache_bytes / 2) {}

Status Facts::may_take_long() const {
  if (effort_ == Effort::glance) return need_facts();
  return {};
}

Result<const Body*> Facts::body(const Schema& schema) {
  if (const Body* loaded = schema.body()) return loaded;
  TENET_ASSIGN(const Ref<Body> read, peek_body(schema));
  return &schema.fill(read);
}

Result<Ref<Body>> Facts::peek_body(const Schema& schema) {
  if (const Body* loaded = schema.body()) return Ref<Body>(loaded);
  if (effort_ != Effort::compute) return need_facts();
  return sources_.read_body(schema);
}

Result<const Candidate*> Facts::candidate(const api::Attributes& attributes, std::string_view text,
                                          const Linked::Closure& closure,
                                          CandidateOptions options) {
  TENET_TRY(check_size(text, "bytes of schema text", limits()));
  const Sha256 digest = sha256({api::to_json(attributes), bytes_of(options),
                                bytes_of(closure.size()), key_of(closure), text});
  const std::string_view key = bytes_of(digest);
  // A fleet of producers sends the same few texts, so this is what answers them on an I/O thread.
  if (effort_ == Effort::glance) {
    if (auto cached = sources_.candidates.find(key)) {
      return borrowed_.emplace_back(std::move(cached)).get();
    }
  }
  using Shared = std::shared_ptr<const Candidate>;
  const auto compute = [&]() -> Result<Shared> {
    if (Shared cached = sources_.candidates.find(key)) return cached;
    TENET_ASSIGN(Shared made, make_candidate(attributes, text, closure, options));
    sources_.candidates.insert(key, made, size_of(*made->body));
    return made;
  };
  TENET_ASSIGN(const Shared* found, remember<Shared>(std::string(key), compute));
  return found->get();
}

Result<std::shared_ptr<const Candidate>> Facts::make_candidate(api::Attributes attributes,
                                                               std::string_view text,
                                                               const Linked::Closure& closure,
                                                               CandidateOptions options) {
  Candidate made;
  const Format format = attributes.format;
  ParseOptions how{.strict = true, .validate_fields = options.validate_fields, .limits = limits()};
  Result<Parsed> schema = parse(format, text, closure, how);
  if (!schema) {
    made.objection = schema.error();
    schema = parse(format, text, closure, {.limits = limits()});
    if (!schema) return Failure(*made.objection);
  }
  std::string canonical;
  if (options.normalize) {
    TENET_ASSIGN(canonical, (*schema)->normalized_text());
    normalize(attributes.references);
  } else {
    canonical = (*schema)->canonical_text();
  }
  // Printing can lengthen a text, and what is stored must parse again.
  TENET_TRY(check_size(canonical, "bytes of canonical schema text", limits()));
  made.body = make_ref<Body>(attributes, canonical);
  made.outline = {api::guid_of(attributes, canonical), meaning_of(*made.body),
                  shape_of(attributes, canonical), format};
  if (!options.normalize) submitted_ = {Linked{made.body.get(), closure}.key(), *schema};
  return std::make_shared<const Candidate>(std::move(made));
}

std::string Facts::remark(std::string_view key,
                          const std::function<Result<std::string>()>& compute) {
  if (const auto cached = sources_.remarks.find(key)) return *cached;
  lacks_remark_ = true;
  if (!may_remark_ || effort_ != Effort::compute) return "";
  // A failure would come again, so it too is kept.
  std::string made = compute().value_or("");
  sources_.remarks.insert(key, std::make_shared<const std::string>(made), made.size());
  return made;
}

Result<Facts::Parsed> Facts::parsed(const Linked& schema) {
  const std::string key = schema.key();
  if (Parsed cached = sources_.parsed.find(key)) return cached;
  TENET_ASSIGN(Parsed made, key == submitted_.first
                                ? submitted_.second
                                : parse(schema.body->attributes().format, schema.body->text(),
                                        schema.closure, {.limits = limits()}));
  sources_.parsed.insert(key, made, made->memory_bytes());
  return made;
}

Result<Facts::Parsed> Facts::parse(Format format, std::string_view text,
                                   const Linked::Closure& closure, const ParseOptions& options) {
  size_t bytes = text.size();
  for (const auto& [reference, body] : closure) bytes += body->json().size();
  if (!budget_.spend(bytes / bytes_per_step)) return budget_.exceeded();

  const ImportedTexts imported(closure);
  Result<Parsed> schema = ParsedSchema::parse(format, {text, imported.imports}, options);
  if (schema) return schema;
  return fail(schema.error().code, "Invalid schema of type {}, details: {}", api::name_of(format),
              schema.error().message);
}

}  // namespace tenet::registry
