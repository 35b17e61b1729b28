#include "serde/core/catalog.h"

#include <deque>
#include <set>

#include "api/codec.h"
#include "format/format.h"

namespace tenet::serde::detail {
namespace {

// `:.context:` of a qualified subject, and otherwise empty.
std::string_view context_of(std::string_view subject) {
  return subject.substr(0, subject.starts_with(":.") ? subject.find(':', 1) + 1 : 0);
}

// All that a schema refers to, each name once, with dependencies first.
class Closure {
 public:
  explicit Closure(SchemaProvider* provider) : provider_(provider) {}

  Status add(const api::Content& content, std::string_view holder, size_t depth) {
    for (const Reference& reference : content.attributes.references) {
      if (!names_.insert(reference.name).second) continue;
      TENET_TRY(check_room(depth));
      std::string subject = reference.subject;
      if (context_of(subject).empty()) subject.insert(0, context_of(holder));
      TENET_ASSIGN(
          RegisteredSchema found,
          explained(provider_->by_version(subject, reference.version),
                    fmt::format("Cannot get the reference '{}'", excerpt(reference.name))));
      const RegisteredSchema& target = targets_.emplace_back(std::move(found));
      TENET_TRY(add(target.content, target.subject, depth + 1));
      imports_.push_back({reference, target.content.text});
    }
    return {};
  }

  [[nodiscard]] std::span<const Import> imports() const { return imports_; }

 private:
  [[nodiscard]] Status check_room(size_t depth) const {
    constexpr Limits limits;
    if (provider_ == nullptr) {
      return fail(Code::invalid_setting, "A schema with references needs schema.registry.url");
    }
    if (depth < limits.reference_depth && names_.size() <= limits.reference_closure) return {};
    return fail(Code::invalid_schema, "A schema may have {} references, in chains of at most {}",
                limits.reference_closure, limits.reference_depth);
  }

  SchemaProvider* provider_;
  std::set<std::string> names_;
  std::deque<RegisteredSchema> targets_;
  std::vector<Import> imports_;
};

const api::Rule* first_client_rule(const std::optional<api::RuleSet>& rules) {
  if (!rules || rules->enable_at.value_or(api::RuleSite::all) > api::RuleSite::client)
    return nullptr;
  for (const auto phase : api::RuleSet::phases) {
    for (const api::Rule& rule : *rules.*phase) {
      if (!rule.disabled) return &rule;
    }
  }
  return nullptr;
}

}  // namespace

Result<SharedModel> parse_content(const Parsers& parsers, SchemaProvider* provider,
                                  const api::Content& content, std::string_view holder) {
  const Format format = content.attributes.format;
  const Parser parser = parsers.at(static_cast<size_t>(format));
  if (parser == nullptr) {
    return fail(Code::invalid_schema, "The schema is of type {}, which needs that format's serde",
                api::name_of(format));
  }
  Closure closure(provider);
  TENET_TRY(closure.add(content, holder, 0));
  return parser({content.text, closure.imports()});
}

Result<Catalog> Catalog::create(const Setup& setup, Options::Side side, const Parsers& parsers) {
  Catalog catalog;
  TENET_ASSIGN(catalog.options_, Options::from(setup, side));
  catalog.parsers_ = parsers;
  catalog.provider_ = setup.provider;
  if (!catalog.provider_) {
    TENET_ASSIGN(catalog.provider_, Client::create(setup.properties).map(registry_provider));
  }
  return catalog;
}

Status Catalog::check_rules(const api::Content& content) const {
  const api::Rule* rule = first_client_rule(content.attributes.rule_set);
  if (rule == nullptr || options_.ignore_rules) return {};
  return fail(Code::rules_not_run,
              "The schema has the {} rule '{}', and this library runs no rules. To go on without "
              "them, set ignore.schema.rules=true",
              excerpt(rule->type), excerpt(rule->name));
}

Result<SharedModel> Catalog::parse(const api::Content& content, std::string_view holder) const {
  TENET_TRY(check_rules(content));
  return parse_content(parsers_, provider_.get(), content, holder);
}

Result<std::string> Catalog::topic_subject(std::string_view topic) const {
  const std::string_view type = options_.role == Role::key ? "key" : "value";
  if (topic.empty() && options_.strategy != Strategy::record) {
    return fail(Code::invalid_subject, "The subject name strategy needs the record's topic");
  }
  if (options_.associated && !topic.empty()) {
    TENET_ASSIGN(auto subjects,
                 explained(provider_->associated_subjects(topic, type, options_.cluster),
                           fmt::format("Cannot find the subject of topic '{}'", excerpt(topic))));
    if (subjects.size() == 1) return std::move(subjects.front());
    if (!subjects.empty() || options_.strategy == Strategy::none) {
      return fail(subjects.empty() ? Code::association_not_found : Code::invalid_association,
                  "The topic '{}' needs one associated {} subject, but has {}", excerpt(topic),
                  type, subjects.size());
    }
  }
  return options_.strategy == Strategy::topic ? fmt::format("{}-{}", topic, type) : "";
}

Result<std::string> Catalog::record_subject(std::string_view topic,
                                            std::string_view record_name) const {
  if (record_name.empty()) {
    return fail(Code::invalid_subject,
                "The subject name strategy needs a record name: a named Avro type, a Protobuf "
                "message, or a JSON Schema with a title");
  }
  if (options_.strategy == Strategy::record) return std::string(record_name);
  return fmt::format("{}-{}", topic, record_name);
}

Result<RegisteredSchema> Catalog::by_id(const SchemaId& id, std::string_view subject) const {
  if (const Guid* guid = std::get_if<Guid>(&id)) {
    return explained(provider_->by_guid(*guid), "Cannot get the schema with GUID " + guid->text());
  }
  const int32_t number = std::get<int32_t>(id);
  return explained(provider_->by_id(number, subject),
                   fmt::format("Cannot get the schema with ID {}", number));
}

Result<RegisteredSchema> Catalog::latest(std::string_view subject) const {
  return explained(options_.selection == Selection::latest
                       ? provider_->by_version(subject, latest_version)
                       : provider_->latest_with_metadata(subject, options_.metadata),
                   fmt::format("Cannot get the latest version of '{}'", excerpt(subject)));
}

Matching Catalog::matching(const Model& model) const {
  return {options_.normalize, [this, &model](const api::Content& candidate) {
            if (candidate.attributes.format != model.format()) return false;
            const auto other = parse_content(parsers_, provider_.get(), candidate, {});
            return other && model.is_equivalent(**other);
          }};
}

}  // namespace tenet::serde::detail
