#include "cli/schema_input.h"

#include <algorithm>

#include "avro/schema.h"
#include "cli/enum_option.h"
#include "registry/plan.h"
#include "registry/subject_name.h"

namespace tenet::cli {
namespace {

using client::Request;
using registry::reference_subject;
using registry::SubjectName;

std::string in_context_of(std::string_view user, std::string_view subject) {
  return std::string(SubjectName(SubjectName(user), subject).text());
}

Result<Reference> parse_reference(std::string_view text) {
  const size_t equals = text.rfind('=');
  if (equals == 0 || equals == std::string_view::npos || equals + 1 == text.size()) {
    return fail(Code::invalid_setting, "expected NAME=SUBJECT or NAME=SUBJECT:VERSION");
  }
  std::string_view subject = text.substr(equals + 1);
  const size_t colon = subject.rfind(':');
  const std::optional<int32_t> version = colon == std::string_view::npos
                                             ? std::nullopt
                                             : parse_integer<int32_t>(subject.substr(colon + 1));
  if (version || subject.ends_with(":latest")) subject = subject.substr(0, colon);
  return Reference{std::string(text.substr(0, equals)), std::string(subject),
                   version.value_or(latest_version)};
}

// Finds the registered version that stands for each link.
class Pinner {
 public:
  Pinner(const Registry& registry, std::span<const Reference> given)
      : registry_(registry), given_(given) {}

  Result<api::Content> content_of(const LocalSchema& schema, const std::string& subject) {
    api::Content content{{schema.content.format}, schema.content.text};
    if (schema.links.empty()) return content;
    TENET_ASSIGN(const std::optional<json::Value> latest, latest_of(subject));
    std::vector<Reference> before;
    if (latest) TENET_TRY(api::read_member(*latest, "references", before));
    for (const Link& link : schema.links) {
      const auto used = std::ranges::find(before, link.name, &Reference::name);
      TENET_ASSIGN(std::optional<Reference> pinned,
                   pin(link, subject, used == before.end() ? nullptr : &*used));
      if (pinned) content.attributes.references.push_back(std::move(*pinned));
    }
    return content;
  }

 private:
  // Absent if the registry has no such thing that the caller may read.
  [[nodiscard]] Result<std::optional<json::Value>> find(const Request& request) const {
    Result<json::Value> reply = registry_.json(request);
    if (reply) return std::move(*reply);
    const Code code = reply.error().code;
    if (http_status(code) == 404 || http_status(code) == 403 || code == Code::invalid_subject) {
      return std::nullopt;
    }
    return Failure(reply.error());
  }

  [[nodiscard]] Result<std::optional<json::Value>> latest_of(const std::string& subject) const {
    return find(
        own_request("GET", "/subjects").segment(subject).segment("versions").segment("latest"));
  }

  // 0 if no version of the subject holds the file.
  Result<int32_t> version_holding(const LocalSchema& file, const std::string& subject) {
    const std::pair key(&file, subject);
    if (const auto known = versions_.find(key); known != versions_.end()) return known->second;
    TENET_ASSIGN(const std::optional<json::Value> latest, latest_of(subject));
    int32_t version = 0;
    if (latest) {
      TENET_ASSIGN(const api::Content content, content_of(file, subject));
      TENET_ASSIGN(
          const std::optional<json::Value> found,
          find(Request("POST", "/subjects").segment(subject).with_body(schema_body(content))));
      if (found) TENET_TRY(api::read_member(*found, "version", version));
    }
    return versions_[key] = version;
  }

  Result<Reference> pin_file(const Link& link, const std::string& user, const Reference* used) {
    const LocalSchema& file = *link.file;
    std::vector<std::string> subjects = file.subjects;
    if (used != nullptr) subjects.insert(subjects.begin(), used->subject);
    subjects.push_back(suggested_subject(file));
    subjects.push_back(link.name);
    for (const std::string& name : subjects) {
      const std::string subject = in_context_of(user, name);
      TENET_ASSIGN(const int32_t version, version_holding(file, subject));
      if (version != 0) return Reference{link.name, reference_subject(user, subject), version};
    }
    return fail(Code::schema_not_found,
                "The schema refers to {}, which is not registered as it stands. Add that first, "
                "take both with `tenet plan` and `tenet apply`, or pass --reference '{}=SUBJECT'",
                file.path, link.name);
  }

  Result<std::optional<Reference>> pin(const Link& link, const std::string& user,
                                       const Reference* used) {
    const auto given = std::ranges::find(given_, link.name, &Reference::name);
    if (given != given_.end()) return *given;
    if (link.file != nullptr) return pin_file(link, user, used);
    if (const auto& [subject, version] = link.registered; !subject.empty()) {
      return Reference{link.name, reference_subject(user, subject),
                       version == 0 ? latest_version : version};
    }
    if (used != nullptr) return *used;
    TENET_ASSIGN(const std::optional<json::Value> namesake,
                 latest_of(in_context_of(user, link.name)));
    if (!namesake) return std::nullopt;
    return Reference{link.name, link.name, latest_version};
  }

  const Registry& registry_;
  std::span<const Reference> given_;
  std::map<std::pair<const LocalSchema*, std::string>, int32_t> versions_;
};

}  // namespace

Failure SchemaInput::refusal(const Error& cause) const {
  return fail(cause.code, "{}: {}{}", schema->path, cause.message, folder.remark_on_unmet(*schema));
}

FileOptions::FileOptions(Options& options) {
  add_enum(options, "format", "avro|json|protobuf", format,
           "The kind of schema [by extension, or else by content]");
  options
      .add_repeated("include", "DIR", includes, "Also look for referenced files under this folder")
      .also("I");
}

Result<SchemaInput> FileOptions::read(const std::string& source, const std::string& place) const {
  TENET_ASSIGN(SchemaFolder folder, SchemaFolder::around(place, includes));
  TENET_ASSIGN(const LocalSchema* schema, folder.one(source, format));
  return SchemaInput{std::move(folder), schema};
}

std::string suggested_subject(const LocalSchema& schema) {
  const SchemaFile& content = schema.content;
  if (schema.is_in_tree || content.format != Format::avro || content.names.own.empty()) {
    return schema.subjects.front();
  }
  return std::string(avro::short_name_of(content.names.own));
}

ReferenceOptions::ReferenceOptions(Options& options) {
  const auto add = [this](std::string_view text) -> Status {
    TENET_ASSIGN(Reference reference, parse_reference(text));
    given_.push_back(std::move(reference));
    return {};
  };
  options
      .add({"reference", "NAME=SUBJECT[:VERSION]", "A reference [found from the files beside it]",
            "", add})
      .repeatable();
}

Result<api::Content> ReferenceOptions::content_of(const LocalSchema& schema,
                                                  const std::string& subject,
                                                  const Registry& registry) const {
  TENET_ASSIGN(api::Content content, Pinner(registry, given_).content_of(schema, subject));
  // An Avro reference may have any name, and one that is given only for a dependency is not ours.
  std::vector<Reference>& references = content.attributes.references;
  const std::vector<const Link*> closure = closure_of(schema).value_or(std::vector<const Link*>());
  for (const Reference& reference : given_) {
    const auto has_its_name = [&](const Link* link) {
      return link->name == reference.name ||
             std::ranges::count(link->file->links, reference.name, &Link::name) > 0;
    };
    if (std::ranges::count(references, reference.name, &Reference::name) == 0 &&
        std::ranges::none_of(closure, has_its_name)) {
      references.push_back(reference);
    }
  }
  return content;
}

std::string schema_body(const api::Content& content, const api::StringMap<std::string>& more) {
  std::string body;
  json::Writer out(body);
  api::write_content(out.begin_object(), content.attributes, content.text);
  for (const auto& [key, value] : more) api::write_member(out, key, value);
  out.end_object();
  return body;
}

}  // namespace tenet::cli
