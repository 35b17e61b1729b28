#include "registry/transfer/item.h"

#include <algorithm>

#include "registry/users.h"

namespace tenet::registry {
namespace {

constexpr std::string_view ids_kind = "ids";
constexpr std::string_view erase_kind = "erase";
// Not the server's own keys and markers, which belong to one installation.
constexpr auto entry_kinds = std::to_array<std::string_view>(
    {"context", "config", "mode", "association", "annotation", broker_kind, "user", "rule"});

class LineWriter {
 public:
  explicit LineWriter(std::string& out) : out_(out) {}

  void operator()(const IdsItem& ids) {
    begin(ids_kind).key("context").string(ids.context.text()).key("highest").integer(ids.highest);
  }

  void operator()(const VersionItem& version) {
    begin(version_kind, version.name, version.id);
    if (version.guid) out_.key("guid").string(version.guid->text());
    out_.key("ts").integer(version.registered_ms).key("deleted").boolean(version.deleted);
    out_.raw(version.body->members());
  }

  void operator()(const EraseItem& erase) { begin(erase_kind, erase.name, erase.id); }

  void operator()(const KeepOutline& purged) {
    const Outline& outline = purged.outline;
    begin(purged_kind).key("context").string(purged.key.context.text());
    out_.key("id").integer(purged.key.id).key("guid").string(outline.guid.text());
    api::write_member(out_, "schemaType", outline.format);
    // As text, since many readers of JSON round a number of 64 bits.
    out_.key("meaning").string(std::to_string(outline.meaning)).key("shape").integer(outline.shape);
  }

  void operator()(const Entry& entry) {
    begin(entry.kind).key("name").string(entry.name).key("value").raw(entry.json.value_or("null"));
  }

  void operator()(const api::AuditEntry& entry) { api::write_members(begin(audit_kind), entry); }

 private:
  json::Writer& begin(std::string_view kind) {
    return out_.begin_object().key("kind").string(kind);
  }

  void begin(std::string_view kind, const VersionName& name, int32_t id) {
    begin(kind).key("subject").string(name.subject.text());
    out_.key("version").integer(name.number).key("id").integer(id);
  }

  json::Writer out_;
};

template <class T>
Result<T> required(const json::Value& object, std::string_view key) {
  std::optional<T> value;
  TENET_TRY(api::read_member(object, key, value));
  if (!value) return fail(Code::bad_request, "It has no '{}'", key);
  return std::move(*value);
}

Result<int32_t> number_in(const json::Value& object, std::string_view key, int32_t least) {
  TENET_ASSIGN(const int32_t number, required<int32_t>(object, key));
  if (number < least) return fail(Code::bad_request, "Its '{}' is less than {}", key, least);
  return number;
}

Result<Guid> guid_in(const json::Value& object) {
  TENET_ASSIGN(const std::string text, required<std::string>(object, "guid"));
  if (const std::optional<Guid> guid = Guid::parse(text)) return *guid;
  return fail(Code::bad_request, "'{}' is not a GUID", excerpt(text));
}

Result<SubjectName> context_in(const json::Value& object) {
  TENET_ASSIGN(const std::string text, required<std::string>(object, "context"));
  SubjectName context(text);
  if (context.is_context()) return context;
  return fail(Code::bad_request, "'{}' is not a context", excerpt(text));
}

// Any name is taken. A topic or registry that was adopted may hold some that could not be
// registered, and its backup must still restore.
Result<EraseItem> name_and_id_in(const json::Value& object) {
  TENET_ASSIGN(const std::string subject, required<std::string>(object, "subject"));
  EraseItem read{{SubjectName(subject)}};
  TENET_ASSIGN(read.name.number, number_in(object, "version", 1));
  TENET_ASSIGN(read.id, number_in(object, "id", 0));
  return read;
}

Result<IdsItem> read_ids(const json::Value& object) {
  IdsItem ids;
  TENET_ASSIGN(ids.context, context_in(object));
  TENET_ASSIGN(ids.highest, number_in(object, "highest", 0));
  return ids;
}

Result<KeepOutline> read_purged(const json::Value& object) {
  KeepOutline purged;
  TENET_ASSIGN(purged.key.context, context_in(object));
  TENET_ASSIGN(purged.key.id, number_in(object, "id", 0));
  TENET_ASSIGN(purged.outline.guid, guid_in(object));
  TENET_ASSIGN(purged.outline.format, required<Format>(object, "schemaType"));
  TENET_ASSIGN(const int64_t shape, required<int64_t>(object, "shape"));
  TENET_ASSIGN(const std::string text, required<std::string>(object, "meaning"));
  const std::optional<uint64_t> meaning = parse_integer<uint64_t>(text);
  if (!meaning) return fail(Code::bad_request, "Its 'meaning' is not a number of 64 bits");
  purged.outline.meaning = *meaning;
  purged.outline.shape = static_cast<uint32_t>(shape);
  return purged;
}

Result<Entry> read_entry(const json::Value& object, std::string kind) {
  Entry entry{std::move(kind)};
  TENET_ASSIGN(entry.name, required<std::string>(object, "name"));
  const json::Value* value = object.find("value");
  if (value == nullptr) return fail(Code::bad_request, "It has no 'value'");
  if (!value->is_null()) entry.json = json::to_text(*value);
  return entry;
}

}  // namespace

Result<VersionItem> VersionItem::from_json(const json::Value& object) {
  TENET_ASSIGN(EraseItem named, name_and_id_in(object));
  VersionItem version{std::move(named.name), named.id};
  if (const json::Value* guid = object.find("guid"); guid != nullptr && !guid->is_null()) {
    TENET_ASSIGN(version.guid, guid_in(object));
  }
  TENET_TRY(api::read_member(object, "ts", version.registered_ms));
  TENET_TRY(api::read_member(object, "deleted", version.deleted));
  TENET_ASSIGN(const auto attributes, api::read_as<api::Attributes>(object));
  TENET_ASSIGN(const std::string text, required<std::string>(object, "schema"));
  version.body = make_ref<Body>(attributes, text);
  return version;
}

std::vector<VersionName> VersionItem::targets() const {
  std::vector<VersionName> names;
  for (const Reference& reference : body->attributes().references) {
    names.push_back({SubjectName(name.subject, reference.subject), reference.version});
  }
  return names;
}

void append_line(std::string& out, const Item& item) {
  std::visit(LineWriter(out), item);
  out += "}\n";
}

Result<Item> read_item(const json::Value& object) {
  TENET_ASSIGN(std::string kind, required<std::string>(object, "kind"));
  if (kind == version_kind) return VersionItem::from_json(object);
  if (kind == audit_kind) return api::read_as<api::AuditEntry>(object);
  if (kind == ids_kind) return read_ids(object);
  if (kind == purged_kind) return read_purged(object);
  if (kind == erase_kind) return name_and_id_in(object);
  if (std::ranges::count(entry_kinds, kind) > 0) return read_entry(object, std::move(kind));
  return fail(Code::bad_request, "This release knows no kind '{}'", excerpt(kind));
}

std::string_view kind_of_line(std::string_view line) {
  constexpr std::string_view start = R"({"kind":")";
  if (!line.starts_with(start)) return {};
  line.remove_prefix(start.size());
  return line.substr(0, std::min<size_t>(line.find('"'), 32));
}

bool is_access_kind(std::string_view kind) {
  return kind == broker_kind || kind == user_kind || kind == "rule";
}

std::string describe(const VersionName& name) {
  return fmt::format("version {} of '{}'", name.number, excerpt(name.subject.text()));
}

std::string describe(const SchemaKey& key) {
  if (!key.context.is_qualified()) return fmt::format("ID {}", key.id);
  return fmt::format("ID {} of context {}", key.id, excerpt(key.context.context_label()));
}

}  // namespace tenet::registry
