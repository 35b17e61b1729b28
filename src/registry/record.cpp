#include "registry/record.h"

#include "api/association.h"
#include "json/parse.h"

namespace tenet::registry {
namespace {

constexpr std::string_view config_kind = "config";
constexpr std::string_view mode_kind = "mode";
constexpr std::string_view context_kind = "context";
constexpr std::string_view association_kind = "association";
constexpr std::string_view annotation_kind = "annotation";
constexpr std::string_view rule_kind = "rule";
constexpr std::string_view id_floor_kind = "id-floor";

// `value` is an optional or a pointer.
template <class Maybe>
Entry make_entry(std::string_view kind, std::string_view name, const Maybe& value) {
  Entry entry{std::string(kind), std::string(name)};
  if (value) entry.json = api::to_json(*value);
  return entry;
}

std::optional<bool> presence(bool exists) { return exists ? std::optional(true) : std::nullopt; }

template <class T>
Result<T> parse_as(std::string_view text) {
  TENET_ASSIGN(const json::Value json, json::parse(text));
  return api::read_as<T>(json);
}

template <class Put, class T, class Name>
Result<Record> make_record(const Entry& entry, Name name) {
  if (!entry.json) return Put{std::move(name)};
  TENET_ASSIGN(T value, parse_as<T>(*entry.json));
  return Put{std::move(name), std::move(value)};
}

Result<Record> association_record(const Entry& entry) {
  api::Association association;
  if (entry.json) {
    TENET_ASSIGN(association, parse_as<api::Association>(*entry.json));
  } else {
    TENET_ASSIGN(auto parts, parse_as<std::vector<std::string>>(entry.name));
    parts.resize(association.identity().size());
    association = {{parts[0], parts[1], {}, parts[2]}, parts[4], {}, parts[3]};
  }
  return PutAssociation{std::make_shared<const api::Association>(std::move(association)),
                        entry.json.has_value()};
}

// Its name is the version's number, a colon and the subject.
Result<Record> annotation_record(const Entry& entry) {
  const std::string_view name = entry.name;
  const size_t colon = name.find(':');
  const std::optional<int32_t> number = parse_integer<int32_t>(name.substr(0, colon));
  if (!number || colon == std::string_view::npos) {
    return fail(Code::store_failed, "'{}' names no version", excerpt(name));
  }
  return make_record<PutAnnotation, api::Annotation>(
      entry, VersionName{SubjectName(name.substr(colon + 1)), *number});
}

}  // namespace

Entry entry_of(const PutConfig& record) {
  return make_entry(config_kind, record.scope.text(), record.config);
}

Entry entry_of(const PutMode& record) {
  return make_entry(mode_kind, record.scope.text(), record.mode);
}

Entry entry_of(const PutContext& record) {
  return make_entry(context_kind, record.context.text(), presence(record.exists));
}

Entry entry_of(const PutAssociation& record) {
  return make_entry(association_kind, api::to_json(record.association->identity()),
                    record.exists ? record.association.get() : nullptr);
}

Entry entry_of(const PutAnnotation& record) {
  return make_entry(annotation_kind,
                    fmt::format("{}:{}", record.name.number, record.name.subject.text()),
                    record.annotation);
}

Entry entry_of(const PutUser& record) { return make_entry(user_kind, record.name, record.user); }

Entry entry_of(const PutRule& record) {
  return make_entry(rule_kind, api::to_json(record.rule), presence(record.exists));
}

Entry entry_of(const RaiseIdFloor& record) {
  return make_entry(id_floor_kind, record.context.text(), &record.id);
}

Result<Record> record_of(const Entry& entry) {
  const std::string_view kind = entry.kind;
  if (kind == config_kind)
    return make_record<PutConfig, api::Config>(entry, SubjectName(entry.name));
  if (kind == mode_kind) return make_record<PutMode, api::Mode>(entry, SubjectName(entry.name));
  if (kind == context_kind) return PutContext{SubjectName(entry.name), entry.json.has_value()};
  if (kind == association_kind) return association_record(entry);
  if (kind == annotation_kind) return annotation_record(entry);
  if (kind == user_kind) return make_record<PutUser, api::User>(entry, entry.name);
  if (kind == id_floor_kind)
    return make_record<RaiseIdFloor, int32_t>(entry, SubjectName(entry.name));
  if (kind == rule_kind) {
    TENET_ASSIGN(api::Acl rule, parse_as<api::Acl>(entry.name));
    return PutRule{std::move(rule), entry.json.has_value()};
  }
  return PutExtra{entry};
}

}  // namespace tenet::registry
