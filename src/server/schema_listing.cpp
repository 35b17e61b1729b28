#include "server/schema_listing.h"

#include "registry/configure.h"
#include "registry/listing.h"
#include "server/association_filter.h"
#include "server/list_reply.h"
#include "server/schema_reply.h"

namespace tenet::server {
namespace {

using registry::State;
using registry::SubjectName;
using registry::Version;

// A NextItem. It outlives the handler's run, so it keeps only views of the state and the request.
class SchemaListing {
 public:
  SchemaListing(const Call& call, const registry::Access& access,
                SubjectAssociationFilter by_association)
      : access_(access),
        state_(&access.state()),
        scan_(*state_, call.subject_prefix("")),
        deleted_(call.deleted()),
        latest_only_(call.flag("latestOnly")),
        rule_type_(call.query("ruleType").value_or("")),
        by_association_(std::move(by_association)) {
    if (call.flag("aliases")) add_aliases(call.subject_prefix(""));
  }

  Result<bool> operator()(json::Writer& out, Page& page, registry::Facts& facts) {
    const Version* version = next_version();
    if (version == nullptr) return false;
    if (rule_type_.empty() && !page.take()) return true;
    const Result<Ref<registry::Body>> body = facts.peek_body(*version->schema);
    // It has been deleted for good since the listing began.
    if (!body && body.error().code == Code::need_facts) return true;
    if (!body) return Failure(body.error());
    if (!rule_type_.empty()) {
      const std::optional<api::RuleSet>& rules = (*body)->attributes().rule_set;
      if (!rules || !rules->has_rule_of_type(rule_type_) || !page.take()) return true;
    }
    write_version_members(out.begin_object(), registry::Found::of(subject_, *version), **body, {});
    if (const auto found = aliases_.find(subject_); found != aliases_.end()) {
      api::write_member(out, "aliases", found->second);
    }
    api::write_member(out, "associations", associations_);
    out.end_object();
    return true;
  }

 private:
  // An alias that has the prefix brings its target into the listing, whatever that is called.
  void add_aliases(std::string_view prefix) {
    for (const auto& [name, config] : state_->configs.all()) {
      if (!config->alias || !matches_prefix(name, prefix) || !may_read(name)) continue;
      aliases_[SubjectName(name, *config->alias)].push_back(name.text());
    }
    for (const auto& [target, names] : aliases_) {
      if (!matches_prefix(target, prefix)) extra_subjects_.insert(target);
    }
  }

  [[nodiscard]] bool may_read(const SubjectName& name) const {
    return access_.may(registry::Right::read, name);
  }

  bool next_subject() {
    const auto scanned = scan_.peek();
    if (!extra_subjects_.empty() && (!scanned || *extra_subjects_.begin() < scanned->key)) {
      subject_ = extra_subjects_.extract(extra_subjects_.begin()).value();
      versions_ = state_->versions_of(state_->subjects.find(subject_));
    } else if (scan_.next()) {
      subject_ = scanned->key;
      versions_ = state_->versions_of(&scanned->value);
    } else {
      return false;
    }
    if (latest_only_) versions_ = versions_.reversed();
    associations_ = by_association_.apply(*state_, subject_);
    if (!associations_ || !may_read(subject_)) versions_ = {};
    return true;
  }

  const Version* next_version() {
    do {
      while (!versions_.empty()) {
        const Version& version = (*versions_).value;
        ++versions_;
        if (version.deleted && deleted_ == registry::Deleted::hidden) continue;
        if (latest_only_) versions_ = {};
        return &version;
      }
    } while (next_subject());
    return nullptr;
  }

  registry::Access access_;
  const State* state_;
  registry::SubjectScan scan_;
  registry::Deleted deleted_;
  bool latest_only_;
  std::string_view rule_type_;
  SubjectAssociationFilter by_association_;
  std::map<SubjectName, std::vector<std::string_view>> aliases_;
  std::set<SubjectName> extra_subjects_;

  SubjectName subject_;
  State::Versions versions_;
  std::optional<std::vector<api::Association>> associations_;
};

}  // namespace

Status list_schemas(Call& call, registry::Transaction& txn) {
  TENET_ASSIGN(SubjectAssociationFilter filter, SubjectAssociationFilter::of(call));
  return stream_list(call, txn.facts(), SchemaListing(call, txn, std::move(filter)));
}

}  // namespace tenet::server
