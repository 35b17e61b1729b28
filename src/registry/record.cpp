#include "registry/record.h"

#include "api/association.h"
#include "json/parse.h"

namespace tenet::registry {
namespace {

constexpr std::string_view config_kind = "config";
constexpr std::string_view mode_kind = "mode";
constexpr std::string_view context_kind = "context";
constexpr std::string_view association_kind = "association";

template <class T>
Entry make_entry(std::string_view kind, const SubjectName& name, const std::optional<T>& value) {
  Entry entry{std::string(kind), std::string(name.text())};
  if (value) entry.json = api::to_json(*value);
  return entry;
}

template <class T>
Result<T> value_of(const Entry& entry) {
  TENET_ASSIGN(const json::Value json, json::parse(entry.json.value_or("")));
  return api::read_as<T>(json);
}

template <class Put, class T>
Result<Record> make_record(const Entry& entry) {
  TENET_ASSIGN(T value, value_of<T>(entry));
  return Put{SubjectName(entry.name), std::move(value)};
}

}  // namespace

Entry entry_of(const PutConfig& record) {
  return make_entry(config_kind, record.scope, record.config);
}

Entry entry_of(const PutMode& record) { return make_entry(mode_kind, record.scope, record.mode); }

Entry entry_of(const PutContext& record) {
  return make_entry(context_kind, record.context,
                    record.exists ? std::optional(true) : std::nullopt);
}

Entry entry_of(const PutAssociation& record) {
  Entry entry{std::string(association_kind), api::to_json(record.association->identity())};
  if (record.exists) entry.json = api::to_json(*record.association);
  return entry;
}

Result<Record> record_of(const Entry& entry) {
  if (entry.kind == config_kind) return make_record<PutConfig, api::Config>(entry);
  if (entry.kind == mode_kind) return make_record<PutMode, api::Mode>(entry);
  if (entry.kind == context_kind) return make_record<PutContext, bool>(entry);
  if (entry.kind == association_kind) {
    TENET_ASSIGN(api::Association stored, value_of<api::Association>(entry));
    return PutAssociation{std::make_shared<const api::Association>(std::move(stored))};
  }
  return fail(Code::store_failed, "unknown kind of entry '{}'", excerpt(entry.kind));
}

}  // namespace tenet::registry
