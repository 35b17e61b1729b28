// The compatibility check: the failures of a plan, with Confluent's kinds, paths and details.
#include <algorithm>

#include "avro/avro.h"
#include "avro/findings.h"

namespace tenet::avro {
namespace {

// A path or a list of symbols can be as long as the schema.
constexpr size_t max_quoted_bytes = 8 << 10;

std::string java_type_name(const Node& node) {
  std::string name(type_name(node.type));
  for (char& letter : name) letter = static_cast<char>(letter - 'a' + 'A');
  return name;
}

std::string describe(const Node& node) {
  if (!is_named(node.type)) return std::string(type_name(node.type));
  return fmt::format("{} {}", type_name(node.type), excerpt(node.name));
}

// The unreadable steps, less those that are so only because they lead back to a record around
// them: a list's `next` is not to blame for a field that its node lacks.
std::vector<bool> steps_to_blame(const Plan& plan) {
  struct Frame {
    StepId step;
    uint32_t position = 0;
    bool blamed = false;
  };
  std::vector<bool> blamed(plan.steps.size());
  std::vector<bool> entered(plan.steps.size());
  entered[plan.root] = true;
  for (std::vector<Frame> stack = {{plan.root}}; !stack.empty();) {
    Frame& frame = stack.back();
    const Step& step = plan.steps[frame.step];
    const std::optional<StepId> inner = part(plan, step, frame.position);
    if (!inner) {
      blamed[frame.step] = frame.blamed || step.op == Op::fail || step.op == Op::enumeration;
      stack.pop_back();
    } else if (plan.steps[*inner].unreadable && !entered[*inner]) {
      entered[*inner] = true;
      stack.push_back({*inner});
    } else {
      frame.blamed = frame.blamed || blamed[*inner];
      ++frame.position;
    }
  }
  return blamed;
}

// Visits each step once, so a type that is used in several places is reported at the first.
class Reporter {
 public:
  Reporter(const Plan& plan, const Schema& reader, const Schema& writer,
           const CheckOptions& options)
      : plan_(plan),
        reader_(reader),
        writer_(writer),
        reader_side_(options.reader_side()),
        writer_side_(options.writer_side()),
        blamed_(steps_to_blame(plan)),
        seen_(plan.steps.size()) {}

  std::vector<Finding> run() && {
    enter(plan_.root, "");
    while (!pending_.empty() && found_.size() < max_incompatibilities) {
      const Visit visit = std::move(pending_.back());
      pending_.pop_back();
      if (seen_[visit.step]) continue;
      seen_[visit.step] = true;
      path_.resize(visit.path_bytes);
      path_ += visit.suffix;
      const auto first_part = std::ssize(pending_);
      current_ = visit.step;
      inspect(visit.step);
      std::reverse(pending_.begin() + first_part, pending_.end());
    }
    return std::move(found_);
  }

 private:
  struct Visit {
    StepId step;
    size_t path_bytes;
    std::string suffix;
  };

  [[nodiscard]] bool may_fail(StepId id) const {
    const Op op = plan_.steps[id].op;
    return op != Op::copy && op != Op::promote && op != Op::default_value;
  }

  void enter(StepId id, std::string suffix) {
    if (may_fail(id)) pending_.push_back({id, path_.size(), std::move(suffix)});
  }

  void inspect(StepId id) {
    const Step& step = plan_.steps[id];
    switch (step.op) {
      case Op::array: return enter(step.next, "/items");
      case Op::map: return enter(step.next, "/values");
      case Op::record: return enter_fields(step);
      case Op::writer_union: return enter_branches(step);
      case Op::reader_branch:
        // As in Confluent, a union hides why its branch cannot be read.
        if (blamed_[id]) return report_missing_branch(step);
        return enter(step.next, fmt::format("/{}", step.index));
      case Op::enumeration:
        if (step.unreadable) report_missing_symbols(step);
        return;
      default: return report_fault(step);
    }
  }

  void enter_fields(const Step& record) {
    const std::span<const FieldStep> fields = plan_.fields(record);
    for (size_t i = 0; i < fields.size(); ++i) {
      if (!may_fail(fields[i].step)) continue;
      enter(fields[i].step,
            fmt::format("/fields/{}{}", i, fields[i].writer_field == absent ? "" : "/type"));
    }
  }

  // Confluent's paths count the writer's branches. Ours, which go further in, count the reader's.
  void enter_branches(const Step& writer_union) {
    const std::span<const StepId> branches = plan_.branches(writer_union);
    for (size_t i = 0; i < branches.size(); ++i) {
      const bool matched =
          plan_.steps[branches[i]].op == Op::reader_branch && !blamed_[branches[i]];
      enter(branches[i], matched ? "" : fmt::format("/{}", i));
    }
  }

  // Words the failure as "At path 'P', the new schema <reader>, but the old schema <writer>".
  void report(std::string_view kind, std::string_view suffix, std::string_view reader,
              std::string_view writer, std::string_view detail) {
    std::string path = excerpt(path_ + std::string(suffix), max_quoted_bytes);
    if (path.empty()) path = "/";
    std::string message = fmt::format("At path '{}', the {} schema {}, but the {} schema {}", path,
                                      reader_side_, reader, writer_side_, writer);
    found_.push_back({{std::string(kind), std::move(path), std::move(message),
                       excerpt(detail, max_quoted_bytes)},
                      current_});
  }

  void report_type_mismatch(const Node& to, const Node& from, std::string_view suffix,
                            std::string_view reader, std::string_view writer) {
    report("TYPE_MISMATCH", suffix, reader, writer,
           fmt::format("reader type: {} not compatible with writer type: {}", java_type_name(to),
                       java_type_name(from)));
  }

  void report_missing_branch(const Step& step) {
    const Node& from = writer_[step.writer];
    report("MISSING_UNION_BRANCH", "", "has no union branch that reads all of " + describe(from),
           "can write it", "reader union lacking writer type: " + java_type_name(from));
  }

  void report_missing_symbols(const Step& step) {
    const std::span<const uint32_t> targets = plan_.symbols(step);
    const Node& from = writer_[step.writer];
    std::string list;
    for (const uint32_t position : from.by_name) {
      if (targets[position] != absent || list.size() > max_quoted_bytes) continue;
      list += (list.empty() ? "" : ", ") + from.symbols[position];
    }
    report("MISSING_ENUM_SYMBOLS", "/symbols",
           fmt::format("has no enum default and lacks [{}]", excerpt(list)), "can write them",
           fmt::format("[{}]", list));
  }

  void report_field(const Step& step) {
    const Field& field = reader_[step.reader].fields[step.index];
    const std::string has = fmt::format("has the field '{}' with ", excerpt(field.name));
    constexpr std::string_view lacks = "does not have that field";
    if (step.fault == Fault::ambiguous_alias) {
      report("AMBIGUOUS_FIELD_ALIAS", "/aliases", has + "aliases",
             "has more than one field that it would read", field.name);
    } else if (step.fault == Fault::shared_alias) {
      report("AMBIGUOUS_FIELD_ALIAS", "/aliases",
             has + "an alias that another of its fields matches too",
             "has only one field for the two to read", field.name);
    } else if (step.fault == Fault::unusable_default) {
      report("READER_FIELD_INVALID_DEFAULT_VALUE", "/default",
             has + "a default that is not a value of its type", lacks, field.name);
    } else if (reader_[field.type].default_symbol) {
      // Confluent quirk: it compares an enum that has a default with the writer's whole record.
      report_type_mismatch(reader_[field.type], writer_[step.writer], "/type",
                           has + "a default only on its enum", lacks);
    } else {
      report("READER_FIELD_MISSING_DEFAULT_VALUE", "", has + "no default", lacks, field.name);
    }
  }

  void report_logical(std::string_view kind, std::string_view suffix, const Step& step) {
    const std::string to = describe(reader_[step.reader].logical);
    const std::string from = describe(writer_[step.writer].logical);
    report(kind, suffix, "reads " + to, "writes " + from,
           fmt::format("expected: {}, found: {}", from, to));
  }

  void report_fault(const Step& step) {
    const Node& from = writer_[step.writer];
    const Node& to = reader_[step.reader];
    switch (step.fault) {
      case Fault::none: return;
      case Fault::type_mismatch:
        return report_type_mismatch(to, from, "", "reads " + describe(to),
                                    "writes " + describe(from));
      case Fault::name_mismatch:
        report("NAME_MISMATCH", "/name",
               fmt::format("reads {} with no alias to match", describe(to)),
               "writes " + describe(from), "expected: " + from.name);
        return enter(step.next, "");
      case Fault::fixed_size_mismatch:
        return report("FIXED_SIZE_MISMATCH", "/size", fmt::format("reads {} bytes", to.size),
                      fmt::format("writes {}", from.size),
                      fmt::format("expected: {}, found: {}", from.size, to.size));
      case Fault::missing_union_branch: return report_missing_branch(step);
      case Fault::missing_default:
      case Fault::ambiguous_alias:
      case Fault::shared_alias:
      case Fault::unusable_default: return report_field(step);
      case Fault::decimal_scale: return report_logical("DECIMAL_SCALE_CHANGED", "/scale", step);
      case Fault::decimal_precision:
        return report_logical("DECIMAL_PRECISION_NARROWED", "/precision", step);
      case Fault::time_unit: return report_logical("TIME_UNIT_CHANGED", "/logicalType", step);
      case Fault::logical_type: return report_logical("LOGICAL_TYPE_CHANGED", "/logicalType", step);
    }
  }

  const Plan& plan_;
  const Schema& reader_;
  const Schema& writer_;
  std::string_view reader_side_;
  std::string_view writer_side_;
  std::vector<bool> blamed_;
  std::vector<bool> seen_;
  std::vector<Visit> pending_;
  std::string path_;
  StepId current_ = 0;
  std::vector<Finding> found_;
};

}  // namespace

std::optional<StepId> part(const Plan& plan, const Step& step, uint32_t position) {
  if (step.op == Op::record || step.op == Op::writer_union) {
    if (position == step.count) return std::nullopt;
    return step.op == Op::record ? plan.fields(step)[position].step : plan.branches(step)[position];
  }
  const bool has_next = step.op == Op::array || step.op == Op::map ||
                        step.op == Op::reader_branch || step.fault == Fault::name_mismatch;
  return has_next && position == 0 ? std::optional(step.next) : std::nullopt;
}

std::vector<Finding> findings_of(const Plan& plan, const Schema& reader, const Schema& writer,
                                 const CheckOptions& options) {
  if (!plan.can_fail) return {};
  return Reporter(plan, reader, writer, options).run();
}

Result<Incompatibilities> check(const Schema& reader, const Schema& writer,
                                const CheckOptions& options, Budget& budget) {
  TENET_ASSIGN(const Plan plan, resolve(writer, reader, budget));
  Incompatibilities found;
  for (Finding& finding : findings_of(plan, reader, writer, options)) {
    found.push_back(std::move(finding.incompatibility));
  }
  return found;
}

}  // namespace tenet::avro
