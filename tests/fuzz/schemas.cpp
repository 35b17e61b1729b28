#include "fuzz/schemas.h"

#include "base/text.h"
#include "explain/differences.h"
#include "explain/position.h"
#include "fuzz/expect.h"
#include "json/parse.h"

namespace tenet::fuzz {
namespace {

std::string report_text(const explain::Report& report) {
  std::string text;
  json::Writer out(text);
  write_members(out.begin_object(), report);
  out.end_object();
  return text;
}

void check_report_json(const explain::Report& report) {
  const std::string text = report_text(report);
  const json::Value value = expect_ok(json::parse(text, {.max_depth = 2'000}), "a report is JSON");
  expect_same(report_text(expect_ok(explain::read_report(value), "a report is read")), text,
              "a report survives its JSON");
}

}  // namespace

SchemaPair::SchemaPair(Format format, Parts& parts)
    : format_(format), older_text_(parts.next()), newer_text_(parts.next()) {
  if (const std::string_view other = parts.next(); !other.empty()) {
    imports_.push_back({{"other", "other", 1}, other});
  }
  is_utf8_ = is_valid_utf8(older_text_) && is_valid_utf8(newer_text_) &&
             (imports_.empty() || is_valid_utf8(imports_[0].text));
  older_ = parse(older_text_).value_or(nullptr);
  newer_ = parse(newer_text_).value_or(nullptr);
  const auto strict = parse(newer_text_, true);
  is_strictly_valid_ = strict.has_value();
  if (strict) {
    expect(newer_ != nullptr, "what may be registered can be read back");
  } else {
    std::ignore = explain::position_of_error(format_, newer_text_, strict.error().message);
  }
}

Result<std::shared_ptr<const ParsedSchema>> SchemaPair::parse(std::string_view text,
                                                              bool strict) const {
  return ParsedSchema::parse(format_, {text, imports_},
                             {.strict = strict, .limits = {.check_steps = most_steps}});
}

void SchemaPair::check_texts() const {
  if (newer_ == nullptr) return;
  const std::string canonical = newer_->canonical_text();
  expect(!is_utf8_ || is_valid_utf8(canonical), "canonical text is UTF-8", canonical);
  const auto stored = expect_ok(parse(canonical), "canonical text parses");
  expect_same(stored->canonical_text(), canonical, "canonical text is a fixed point");
  expect(stored->equivalent(*newer_), "a schema is equivalent to its canonical text", canonical);
  if (!is_strictly_valid_) return;

  Budget budget(most_steps);
  const Incompatibilities problems =
      stored->can_read(*newer_, {}, budget).value_or(Incompatibilities());
  for (const Incompatibility& problem : problems) {
    // An Avro field whose alias is another's name matches two fields, even of its own record.
    expect(problem.kind == "AMBIGUOUS_FIELD_ALIAS", "a schema is compatible with itself",
           problem.message);
  }
  // One at a time, since each parses again.
  newer_text_.size() % 2 == 0 ? check_normal_form() : check_tags();
}

void SchemaPair::check_normal_form() const {
  const Result<std::string> normal = newer_->normalized_text();
  if (!normal) return;
  const auto stored = expect_ok(parse(*normal), "normalized text parses");
  expect_same(expect_ok(stored->normalized_text(), "normalized text normalizes"), *normal,
              "normalized text is a fixed point");
}

void SchemaPair::check_tags() const {
  const Result<std::vector<EntityTags>> tagged = newer_->inline_tags();
  if (!tagged) return;
  TagEdits edits{.add = *tagged, .remove = *tagged};
  for (EntityTags& entity : edits.add) entity.tags = {"ADDED"};
  const Result<std::string> edited = newer_->edit_tags(edits);
  if (edited) expect_ok(parse(*edited), "a schema with other tags parses");
}

bool SchemaPair::check_evolution() const {
  if (older_ == nullptr || !is_strictly_valid_) return false;
  expect(older_->equivalent(*newer_) == newer_->equivalent(*older_), "equivalence is symmetric");
  Budget budget(most_steps);
  const Result<Incompatibilities> problems = newer_->can_read(*older_, {}, budget);
  if (!problems) return false;

  // Explaining costs ten times the rest, so only some inputs get there.
  if (const size_t turn = (older_text_.size() + newer_text_.size()) % 8; turn < 3) {
    using enum api::Level;
    const explain::Options options{.level = std::array{backward, forward, full}[turn],
                                   .limits = {.check_steps = most_steps}};
    const explain::History history{1, [&](size_t) { return explain::Operand{format_, older_}; }};
    Budget allowance(most_steps);
    if (const Result<explain::Report> report =
            report_on({format_, newer_}, {newer_text_, imports_}, history, options, allowance)) {
      if (options.level == backward) {
        expect(report->compatible == problems->empty(), "an explanation keeps the verdict");
      }
      if (!report->corrected.empty()) expect_ok(parse(report->corrected), "a correction parses");
      if (is_utf8_) check_report_json(*report);
    }
  }
  return problems->empty();
}

}  // namespace tenet::fuzz
