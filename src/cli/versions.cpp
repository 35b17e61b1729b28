#include "cli/versions.h"

#include <algorithm>

#include "cli/table.h"
#include "cli/time_text.h"

namespace tenet::cli {
namespace {

std::string text_at(const json::Value& object, std::string_view key) {
  const json::Value* value = object.find(key);
  return value == nullptr ? "" : api::read_as<std::string>(*value).value_or("");
}

std::string with_message(const std::string& state, const std::string& message) {
  return message.empty() ? state : fmt::format("{} ({})", state, message);
}

Result<std::vector<VersionView>> versions_in(const Registry& registry, const json::Value& reply) {
  const json::Value* versions = reply.find("versions");
  return registry.read<std::vector<VersionView>>(versions != nullptr ? *versions : json::Array());
}

}  // namespace

client::Request subject_request(const char* method, std::string_view subject) {
  return own_request(method, "/subjects").segment(subject);
}

client::Request version_request(const char* method, std::string_view subject, int32_t version) {
  return subject_request(method, subject).segment("versions").segment(version);
}

Error in_terms_of_flags(Error error) {
  using Wording = std::pair<std::string_view, std::string_view>;
  for (const auto& [theirs, ours] :
       {Wording{"force=true overrides", "--force overrides"},
        Wording{"was soft deleted. Set permanent=true to delete permanently",
                "is removed already. --permanent erases it"}}) {
    const size_t place = error.message.find(theirs);
    if (place != std::string::npos) error.message.replace(place, theirs.size(), ours);
  }
  return error;
}

std::string state_text(api::SchemaState state, bool deleted) {
  return deleted ? "deleted" : std::string(api::name_of(state));
}

std::string name_text(const std::string& name, int32_t version) {
  return name.empty() ? std::to_string(version) : name;
}

Result<SubjectView> SubjectView::fetch(const Registry& registry, const std::string& subject,
                                       Deleted deleted, std::optional<int> newest) {
  SubjectView view;
  json::Array versions;
  std::string before;
  do {
    TENET_ASSIGN(view.reply,
                 registry.json(subject_request("GET", subject)
                                   .flag("deleted", deleted == Deleted::shown)
                                   .option("limit", newest ? std::to_string(*newest) : "")
                                   .option("before", before)));
    json::Value* page = view.reply.find("versions");
    if (page == nullptr || page->if_array() == nullptr) break;
    std::ranges::move(*page->if_array(), std::back_inserter(versions));
    before = text_at(view.reply, "next");
  } while (!before.empty() && !newest);
  if (view.reply.if_object() == nullptr) return fail(Code::bad_reply, "The reply is no subject");
  std::ranges::reverse(versions);
  view.reply.set("versions", std::move(versions));
  TENET_ASSIGN(view.versions, versions_in(registry, view.reply));
  return view;
}

std::string SubjectView::text() const {
  Table table({"name", "version", "id", "state", "updated", "author", "comment"});
  for (const VersionView& it : versions) {
    const bool has_own_message = !it.deleted && it.state == it.own_state;
    table.add({name_text(it.name, it.version), it.version, it.id,
               with_message(state_text(it.state, it.deleted), has_own_message ? it.message : ""),
               format_time(it.time_ms), it.author, it.comment});
  }
  const bool is_inherited = text_at(reply, "ownCompatibility") != "true";
  return labelled_lines(
             {{"Subject", text_at(reply, "subject")},
              {"State", with_message(text_at(reply, "state"), text_at(reply, "message"))},
              {"Compatibility",
               with_message(text_at(reply, "compatibility"), is_inherited ? "inherited" : "")},
              {"Mode", text_at(reply, "mode")}}) +
         '\n' + table.as_columns() +
         (text_at(reply, "next").empty() ? ""
                                         : "`tenet schema show` lists the earlier versions.\n");
}

VersionOptions::VersionOptions(Options& options, const std::string& help) {
  options.add({"version", "N|latest", help, "", [this](std::string_view text) -> Status {
                 version_ = text;
                 if (text == "latest" || parse_integer<int32_t>(text) > 0) return {};
                 return fail(Code::invalid_setting,
                             "'{}' is neither a version's number nor latest. For a name, use "
                             "--version-name",
                             excerpt(text));
               }});
  options.add_text("version-name", "NAME", name_, "The same, by its name");
}

Result<int32_t> VersionOptions::number(const Registry& registry, const std::string& subject) const {
  if (!version_.empty() && !name_.empty()) {
    return fail(Code::invalid_setting, "Give --version or --version-name, not both");
  }
  if (const std::optional<int32_t> given = parse_integer<int32_t>(version_)) return *given;
  if (name_.empty()) {
    return registry
        .ask<VersionView>(subject_request("GET", subject).segment("versions").segment("latest"))
        .map([](const VersionView& latest) { return latest.version; });
  }
  TENET_ASSIGN(
      const json::Value reply,
      registry.json(subject_request("GET", subject).flag("deleted", true).query("name", name_)));
  TENET_ASSIGN(const std::vector<VersionView> named, versions_in(registry, reply));
  if (named.empty()) {
    return fail(Code::version_not_found, "The subject '{}' has no version named '{}'", subject,
                name_);
  }
  // Deleted versions may share the name with a live one.
  return std::ranges::min_element(named, {}, &VersionView::deleted)->version;
}

}  // namespace tenet::cli
