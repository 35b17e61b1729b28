#include "registry/transfer/export.h"

#include "api/association.h"
#include "registry/audit_access.h"
#include "registry/transfer/hold.h"
#include "registry/transfer/item.h"
#include "registry/transfer/reference_order.h"
#include "registry/users.h"

namespace tenet::registry {
namespace {

constexpr size_t part_bytes = 256 << 10;

// Moves on by one step, in which it may append lines. False once it has no more.
using Section = std::function<Result<bool>(std::string& out, Facts& facts)>;

template <class Range, class ItemOf>
Section each_of(Range range, ItemOf item_of) {
  return [range, item_of](std::string& out, Facts& /*facts*/) mutable -> Result<bool> {
    if (range.empty()) return false;
    const auto [key, value] = *range;
    if (const std::optional<Item> item = item_of(key, value)) append_line(out, *item);
    ++range;
    return true;
  };
}

template <class Append>
Section at_once(const Append& append) {
  return [append](std::string& out, Facts& /*facts*/) -> Result<bool> {
    append(out);
    return false;
  };
}

// A deleted context keeps its IDs. `:.__GLOBAL:` stands for the contexts that do not exist yet.
std::set<SubjectName> contexts_with_ids(const State& state) {
  std::set<SubjectName> contexts = {SubjectName(), SubjectName::global()};
  for (const auto& [context, floor] : state.id_floors.all()) contexts.insert(context);
  for (auto rest = state.schemas.all(); !rest.empty();) {
    const SubjectName& context = *contexts.insert((*rest).key.context).first;
    rest = state.schemas.matching([&](const SchemaKey& key) {
      return key.context > context ? std::strong_ordering::equal : std::strong_ordering::less;
    });
  }
  return contexts;
}

class VersionSection {
 public:
  explicit VersionSection(const State& state) : state_(&state), subjects_(state.subjects.all()) {}

  Result<bool> operator()(std::string& out, Facts& facts) {
    if (ready_.empty()) return take_next_version();
    const VersionName name = std::move(ready_.front());
    ready_.pop_front();
    const Version& version = *find(name);
    const Schema& schema = *version.schema;
    TENET_ASSIGN(Ref<Body> body, body_of(schema, facts));
    append_line(out, VersionItem{name, schema.id(), schema.outline().guid,
                                 version.registered.time_since_epoch().count(), version.deleted,
                                 std::move(body)});
    return true;
  }

 private:
  // A commit that purges a schema first leaves its body with the states that still hold it.
  static Result<Ref<Body>> body_of(const Schema& schema, Facts& facts) {
    Result<Ref<Body>> body = facts.peek_body(schema);
    if (body || body.error().code != Code::need_facts) return body;
    if (schema.body() != nullptr) return Ref<Body>(schema.body());
    return fail(Code::unavailable, "{} was deleted permanently meanwhile; try again",
                describe(schema.key()));
  }

  [[nodiscard]] const Version* find(const VersionName& name) const {
    return state_->version(state_->subjects.find(name.subject), name.number);
  }

  bool take_next_version() {
    for (; versions_.empty(); ++subjects_) {
      if (subjects_.empty()) return false;
      subject_ = (*subjects_).key;
      versions_ = state_->versions_of(&(*subjects_).value);
    }
    const Version& version = (*versions_).value;
    ++versions_;
    const VersionName name{subject_, version.number};
    // Most versions have nothing to do with references, and need not be remembered.
    if (version.schema->targets().empty() && state_->referrers_of(name).empty()) {
      ready_.push_back(name);
      return true;
    }
    const auto targets_of = [&](const VersionName& it) -> std::optional<std::vector<VersionName>> {
      const Version* found = find(it);
      if (found == nullptr) return std::nullopt;
      return std::vector(found->schema->targets().begin(), found->schema->targets().end());
    };
    order_.add(name, targets_of, ready_);
    return true;
  }

  const State* state_;
  Map<SubjectName, Subject>::Range subjects_;
  SubjectName subject_;
  State::Versions versions_;
  ReferenceOrder order_;
  std::deque<VersionName> ready_;
};

Section audit_section(const Access& access, ReadAudit read) {
  return [access, read = std::move(read), after = int64_t{0}](
             std::string& out, Facts& /*facts*/) mutable -> Result<bool> {
    TENET_ASSIGN(auto entries, read(after, access.state().audit_sequence));
    for (api::AuditEntry& entry : entries) {
      after = entry.sequence;
      if (may_read(access, entry)) append_line(out, std::move(entry));
    }
    return !entries.empty();
  };
}

// The IDs come first, so that a restore that is given up half-way has raised them already.
std::deque<Section> sections_of(const Access& access, ReadAudit read_audit) {
  const State& state = access.state();
  const std::string_view any = api::any_resource;
  std::deque<Section> sections = {
      at_once([&state](std::string& out) {
        for (const SubjectName& context : contexts_with_ids(state)) {
          append_line(out, IdsItem{context, state.highest_id(context)});
        }
      }),
      each_of(state.contexts.all(),
              [](const SubjectName& context, auto) { return entry_of(PutContext{context}); }),
      each_of(state.schemas.all(),
              [&state](const SchemaKey& key, const Ref<Schema>& schema) -> std::optional<Item> {
                if (!state.holders_of(key).empty()) return std::nullopt;
                return KeepOutline{key, schema->outline()};
              }),
      VersionSection(state),
      each_of(state.annotations.all(),
              [](const VersionName& name, const auto& annotation) {
                return entry_of(PutAnnotation{name, *annotation});
              }),
      each_of(state.configs.all(),
              [](const SubjectName& scope, const auto& config) {
                return entry_of(PutConfig{scope, *config});
              }),
      each_of(state.modes.all(), [](const SubjectName& scope,
                                    api::Mode mode) { return entry_of(PutMode{scope, mode}); }),
      each_of(state.associations.of_resource_name(any, any),
              [](const auto& key, auto) { return entry_of(PutAssociation{key.association}); })};
  if (access.may_administer()) {
    sections.push_back(each_of(state.extras.all(),
                               [](const auto& key, const std::string& json) -> std::optional<Item> {
                                 if (key.first != broker_kind) return std::nullopt;
                                 return Entry{key.first, key.second, json};
                               }));
    sections.push_back(each_of(state.users.all(), [](const std::string& name, const auto& user) {
      return entry_of(PutUser{name, *user});
    }));
    sections.push_back(at_once([&state](std::string& out) {
      for (const api::Acl& rule : state.rules.all()) append_line(out, entry_of(PutRule{rule}));
    }));
  }
  sections.push_back(audit_section(access, std::move(read_audit)));
  return sections;
}

class Export {
 public:
  Export(const ExportHeader& header, std::deque<Section> sections)
      : sections_(std::move(sections)) {
    sections_.push_front(at_once([header](std::string& out) { append_header(out, header); }));
  }

  bool append_part(std::string& out, Facts& facts) {
    const size_t start = out.size();
    while (!sections_.empty() && out.size() < part_bytes) {
      const Result<bool> more = sections_.front()(out, facts);
      if (!more) {
        append_failure(out, more.error());
        return false;
      }
      if (!*more) sections_.pop_front();
    }
    digest_.add(std::string_view(out).substr(start));
    if (sections_.empty()) append_end(out, digest_.finish());
    return !sections_.empty();
  }

 private:
  std::deque<Section> sections_;
  RunningSha256 digest_;
};

// A backup that silently lacked some subjects would be found out only when it was needed.
bool may_read_all(const Access& access) {
  const State& state = access.state();
  const auto may_read_keys = [&](const auto& map) {
    for (const auto& [name, unused] : map.all()) {
      if (!access.may(Right::read, name)) return false;
    }
    return true;
  };
  return access.caller().superuser ||
         (access.may(Right::read, SubjectName()) && may_read_keys(state.subjects) &&
          may_read_keys(state.configs) && may_read_keys(state.modes) &&
          may_read_keys(state.contexts));
}

}  // namespace

Result<ExportParts> begin_export(const Transaction& txn, ExportHeader header,
                                 ReadAudit read_audit) {
  if (!may_read_all(txn)) {
    return txn.denied(
        fmt::format("an export; it needs Read on the topic prefix '{}', with no subject denied",
                    api::subject_topic_prefix));
  }
  if (const std::optional<Transfer> open = open_transfer(txn.state());
      open && open->kind == TransferKind::import) {
    return fail(Code::conflict, "An import is unfinished, so an export would be incomplete");
  }
  header.time_ms = txn.now().time_since_epoch().count();
  header.versions = static_cast<int64_t>(txn.state().versions.size());
  header.has_access = txn.may_administer();
  const auto walk = std::make_shared<Export>(header, sections_of(txn, std::move(read_audit)));
  return [walk](std::string& out, Facts& facts) { return walk->append_part(out, facts); };
}

}  // namespace tenet::registry
