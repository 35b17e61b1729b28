#include <ranges>
#include <set>

#include "base/text.h"
#include "jsonschema/diff/findings.h"
#include "jsonschema/diff/solver.h"
#include "jsonschema/graph.h"
#include "jsonschema/jsonschema.h"
#include "jsonschema/uri.h"
#include "jsonschema/validator.h"
#include "jsonschema/witness/witness.h"

namespace tenet::jsonschema {
namespace {

// Confluent quirk: names are not escaped as in a JSON Pointer.
std::string path_of(const Trail& trail) {
  constexpr size_t max_name_bytes = 256;
  std::string path = "#";
  for (const auto& [writer, reader, place] : trail) {
    if (!place.keyword.empty()) path.append("/").append(place.keyword);
    if (place.name) path.append("/").append(excerpt(*place.name, max_name_bytes));
    if (place.index) path.append("/").append(std::to_string(*place.index));
  }
  return path == "#" ? "#/" : path;
}

// Lists what is wrong with a refused pair, going only into pairs that the solver refuses.
class Explanation final : public Inquiry {
 public:
  // With `laxer`, a solver of Confluent's rules, stricter verdicts are traced into combinations.
  Explanation(Solver& solver, Solver* laxer, const CheckOptions& options)
      : Inquiry(solver.rigor, solver.policy, solver.budget),
        solver_(solver),
        laxer_(laxer),
        options_(options) {}

  Findings of(const Term& writer, const Term& reader) && {
    open_ = {writer.resolved, reader.resolved};
    require(writer, reader, {});
    if (found_.empty()) refuse(nested_change, {});
    return std::move(found_);
  }

 private:
  static constexpr Fault nested_change{"NESTED_SCHEMA_CHANGED",
                                       "has an incompatible change further down"};

  void refuse(Fault fault, Place place) override {
    if (found_.size() == max_incompatibilities) return;
    Trail trail = trail_;
    trail.push_back({open_.first, open_.second, place});
    std::string path = path_of(trail);
    std::string message = fmt::format(
        "At path '{}', the {} schema {}, so it may refuse data written with the {} schema", path,
        options_.reader_side(), fault.change, options_.writer_side());
    found_.push_back(
        {{std::string(fault.kind), std::move(path), std::move(message)}, std::move(trail)});
  }

  bool require(const Term& writer, const Term& reader, Place place) override {
    if (solver_.accepts(writer, reader)) return true;
    if (found_.size() == max_incompatibilities || budget.used_up()) return false;
    if (trail_.size() == max_open_pairs) {
      refuse(nested_change, place);
      return false;
    }
    // A shared definition is reported at each use, but one that added nothing is not walked again.
    const TermPair pair(writer.resolved, reader.resolved);
    if (!closed_.insert(pair).second) return false;
    const size_t before = found_.size();
    const TermPair outer = std::exchange(open_, pair);
    trail_.push_back({outer.first, outer.second, place});
    compare({*pair.first, *pair.second, *this});
    trail_.pop_back();
    open_ = outer;
    if (found_.size() > before) closed_.erase(pair);
    return false;
  }

  bool accepts(const Term& writer, const Term& reader) override {
    return solver_.accepts(writer, reader);
  }
  bool accepts_by_meaning(const Term& writer, const Term& reader) override {
    return solver_.accepts_by_meaning(writer, reader);
  }

  [[nodiscard]] bool tracing() const override { return laxer_ != nullptr; }
  bool trace(const Term& writer, const Term& reader, Place place) override {
    return laxer_->accepts(writer, reader) && !require(writer, reader, place);
  }

  Solver& solver_;
  Solver* laxer_;
  const CheckOptions& options_;
  TermPair open_;
  Trail trail_;
  std::set<TermPair> closed_;
  Findings found_;
};

Findings by_rules(const Term& written, const Term& read, const CheckOptions& options,
                  Budget& budget, Doubts* doubts) {
  Solver by_meaning(Rigor::meaning, options.policy, budget);
  Solver ours(Rigor::tenet, options.policy, budget, &by_meaning, doubts);
  if (ours.accepts(written, read)) return {};
  // Where Confluent refuses too, the reasons are exactly the ones that it would give.
  Solver confluent(Rigor::confluent, options.policy, budget);
  return confluent.accepts(written, read)
             ? Explanation(ours, &confluent, options).of(written, read)
             : Explanation(confluent, nullptr, options).of(written, read);
}

// A place in a record, in the notation of the rules' paths.
std::string path_of(const json::Value& record, std::string_view pointer) {
  std::string path = "#";
  const json::Value* value = &record;
  for (const std::string_view token : split(pointer, '/') | std::views::drop(1)) {
    const std::string name = unescaped_pointer_token(token);
    const json::Array* items = value->if_array();
    path += items ? "/items" : "/properties/" + excerpt(name);
    value = items ? &items->at(parse_integer<size_t>(name).value_or(0)) : value->find(name);
  }
  return path == "#" ? "#/" : path;
}

// Where the rules can be wrong, a record that the reader refuses overrules them.
Findings by_evidence(const Node& written, const Node& read, const CheckOptions& options,
                     Budget& budget) {
  constexpr size_t most_steps = 1 << 20;
  // So that looking can never be why a check passes its limit.
  if (!Budget(budget).spend(8 * most_steps)) return {};
  Witness witness = WitnessSearch().find({{&written}, {&read}}, budget, most_steps);
  if (!witness.value) return {};
  const Validation verdict = validate(read, *witness.value, budget);
  // The rules refuse every newly required name but an undeclared one, which Confluent allows.
  if (!verdict || !*verdict || (*verdict)->keyword == "required") return {};
  std::string path = path_of(*witness.value, (*verdict)->path);
  std::string message =
      fmt::format("At path '{}', the {} schema refuses a value that the {} schema allows: it {}",
                  path, options.reader_side(), options.writer_side(), (*verdict)->message);
  return {{{std::string(valid_record_refused), std::move(path), std::move(message)},
           {{written.term, read.term, {}}},
           std::move(witness.value)}};
}

}  // namespace

Result<Findings> findings_of_rules(const Term& writer, const Term& reader,
                                   const CheckOptions& options, Budget& budget) {
  Findings found = by_rules(writer, reader, options, budget, nullptr);
  if (budget.used_up()) return budget.exceeded();
  return found;
}

Result<Findings> findings(const Schema& reader, const Schema& writer, const CheckOptions& options,
                          Budget& budget) {
  const Node& written = writer.graph().root();
  const Node& read = reader.graph().root();
  Doubts doubts(budget);
  // LENIENT accepts changes that break records, so there a record proves nothing.
  Findings found = by_rules(*written.term, *read.term, options, budget,
                            options.policy == Policy::strict ? &doubts : nullptr);
  if (found.empty() && doubts.any()) found = by_evidence(written, read, options, budget);
  if (budget.used_up()) return budget.exceeded();
  return found;
}

Result<Incompatibilities> check(const Schema& reader, const Schema& writer,
                                const CheckOptions& options, Budget& budget) {
  TENET_ASSIGN(Findings found, findings(reader, writer, options, budget));
  Incompatibilities all;
  for (Finding& finding : found) all.push_back(std::move(finding.incompatibility));
  return all;
}

}  // namespace tenet::jsonschema
