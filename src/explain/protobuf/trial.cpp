#include "explain/protobuf/trial.h"

#include <algorithm>
#include <unordered_set>

#include <google/protobuf/util/json_util.h>

#include "base/hex.h"
#include "explain/phrases.h"
#include "json/parse.h"

namespace tenet::protobuf::advice {
namespace {

using explain::backquoted;

// libprotobuf makes a prototype by recursing through all the types that it leads to.
bool leads_to_few_types(const gp::Descriptor& type, Budget& budget) {
  constexpr size_t most_types = 3'000;
  std::unordered_set<const gp::Descriptor*> seen = {&type};
  for (std::vector<const gp::Descriptor*> pending = {&type}; !pending.empty();) {
    const std::vector<const FieldType*> fields = fields_of(*pending.back());
    pending.pop_back();
    if (seen.size() > most_types || !budget.spend(10 + 2 * fields.size())) return false;
    for (const FieldType* field : fields) {
      const gp::Descriptor* inner = field->message_type();
      if (inner != nullptr && seen.insert(inner).second) pending.push_back(inner);
    }
  }
  return true;
}

std::string name_of(const auto& declaration) { return std::string(declaration.name()); }

// "lines[0].price.", to go before the name of a field.
std::string path_of(const Route& route) {
  std::string path;
  for (const auto& [reader, writer] : route.fields) {
    path += name_of(*writer) + (writer->is_repeated() ? "[0]." : ".");
  }
  return path;
}

std::string shown(const std::vector<Datum>& data, const FieldType& field) {
  std::string text;
  for (const Datum& datum : data) text += (text.empty() ? "" : ", ") + datum.shown;
  return field.is_repeated() && field.message_type() == nullptr ? "[" + text + "]" : text;
}

std::string type_name_of(const FieldType& field) {
  if (field.is_map()) return "a map";
  return backquoted(field.message_type() != nullptr ? name_of(*field.message_type())
                                                    : std::string(field.type_name()));
}

// The message at the end of the route; null if it is not there.
const gp::Message* follow(const gp::Message& record, const Route& route,
                          const FieldType* Both<FieldType>::* side) {
  const gp::Message* message = &record;
  for (const Both<FieldType>& field : route.fields) {
    if (message != nullptr) message = message_in(*message, *(field.*side));
  }
  return message;
}

}  // namespace

struct Trials::Written {
  json::Value json;
  std::unique_ptr<gp::Message> record;
  std::string bytes;

  Verdict show(std::string outcome, explain::Problem& problem) && {
    problem.example = std::move(json);
    problem.example_type = record->GetDescriptor()->full_name();
    problem.example_hex = hex_of(bytes);
    problem.outcome = std::move(outcome);
    return Verdict::breaks;
  }
};

std::unique_ptr<gp::Message> Trials::make(const gp::Descriptor& type) {
  const auto [known, is_new] = prototypes_.try_emplace(&type);
  if (is_new && leads_to_few_types(type, budget_)) known->second = factory_.GetPrototype(&type);
  return std::unique_ptr<gp::Message>(known->second != nullptr ? known->second->New() : nullptr);
}

// The record that is judged is made from the JSON that is shown, which may say less than the draft.
std::optional<Trials::Written> Trials::write(gp::Message& draft) {
  if (!complete(draft, budget_) || !draft.IsInitialized()) return std::nullopt;
  const size_t size = draft.ByteSizeLong();
  std::string text;
  if (size > explain::max_example_bytes || !budget_.spend(2'000 + 20 * size) ||
      !gp::util::MessageToJsonString(draft, &text).ok() ||
      text.size() > explain::max_example_bytes) {
    return std::nullopt;
  }
  std::unique_ptr<gp::Message> record(draft.New());
  Result<json::Value> json = json::parse(text);
  if (!json || !gp::util::JsonStringToMessage(text, record.get()).ok()) return std::nullopt;
  std::string bytes = record->SerializePartialAsString();
  if (!record->IsInitialized() || bytes.size() < size) return std::nullopt;
  return Written{std::move(*json), std::move(record), std::move(bytes)};
}

Trials::Verdict Trials::run_without_reader(const gp::Descriptor& type, explain::Problem& problem) {
  const std::unique_ptr<gp::Message> draft = make(type);
  if (!draft) return Verdict::untested;
  set_first_scalar(*draft);
  std::optional<Written> written = write(*draft);
  if (!written) return Verdict::untested;
  return std::move(*written).show(fmt::format("The {} schema has no message {} to read it as.",
                                              reader_side_, backquoted(name_of(type))),
                                  problem);
}

Trials::Verdict Trials::run(const Route& route, const Probe& probe, explain::Problem& problem) {
  const std::unique_ptr<gp::Message> draft = make(*route.root.writer);
  const std::unique_ptr<gp::Message> read = make(*route.root.reader);
  if (!draft || !read) return Verdict::untested;
  gp::Message* inner = draft.get();
  for (const Both<FieldType>& field : route.fields) inner = &enter(*inner, *field.writer);
  if (probe.kind != Probe::Kind::omitted)
    set_sample(*inner, *probe.field.writer, probe.field.reader);
  if (probe.kind == Probe::Kind::rivals) set_sample(*inner, *probe.other.writer, nullptr);
  std::optional<Written> written = write(*draft);
  if (!written) return Verdict::untested;

  const std::string path = path_of(route);
  std::optional<std::string> outcome;
  if (read->ParsePartialFromString(written->bytes)) {
    const gp::Message* from = follow(*written->record, route, &Both<FieldType>::writer);
    const gp::Message* to = follow(*read, route, &Both<FieldType>::reader);
    if (from == nullptr || to == nullptr) return Verdict::untested;
    outcome = judge(*from, *to, probe, path);
  } else if (probe.kind == Probe::Kind::set && probe.field.reader != nullptr) {
    outcome = fmt::format("The {} schema rejects it: {} cannot be parsed as {}.", reader_side_,
                          backquoted(path + name_of(*probe.field.writer)),
                          type_name_of(*probe.field.reader));
  } else {
    outcome = fmt::format("The {} schema cannot parse it.", reader_side_);
  }
  return outcome ? std::move(*written).show(std::move(*outcome), problem) : Verdict::survives;
}

std::optional<std::string> Trials::judge(const gp::Message& written, const gp::Message& read,
                                         const Probe& probe, const std::string& path) const {
  const auto [to, from] = probe.field;
  const std::vector<Datum> got = to != nullptr ? data_in(read, *to) : std::vector<Datum>();
  const std::string place =
      backquoted(path + name_of(probe.kind == Probe::Kind::omitted ? *to : *from));
  if (probe.kind == Probe::Kind::omitted) {
    if (!got.empty()) return std::nullopt;
    return fmt::format("The {} schema rejects it: it lacks the required {}.", reader_side_, place);
  }
  const std::vector<Datum> sent = data_in(written, *from);
  if (std::ranges::equal(sent, got, &Datum::survives_as) || sent.empty()) return std::nullopt;
  const std::string lead = fmt::format("In {}, {} would be", place, shown(sent, *from));
  if (!got.empty()) return fmt::format("{} read as {}.", lead, shown(got, *to));
  if (to == nullptr) {
    return fmt::format("{} lost: the {} schema finds no member of {} set.", lead, reader_side_,
                       backquoted(name_of(*from->containing_oneof())));
  }
  if (probe.kind == Probe::Kind::rivals) {
    return fmt::format("{} lost: the {} schema keeps only the last member of {}.", lead,
                       reader_side_, backquoted(name_of(*to->containing_oneof())));
  }
  if (!to->is_required()) return lead + " lost.";
  return fmt::format("The {} schema rejects it: it requires {}, and cannot read {} there.",
                     reader_side_, place, shown(sent, *from));
}

}  // namespace tenet::protobuf::advice
