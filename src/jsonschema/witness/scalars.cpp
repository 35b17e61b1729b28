// Candidates for a scalar, the most natural first. The limits and listed values of the schemas cut
// a kind into stretches whose values all fare alike, and each stretch gets a candidate.
#include <array>
#include <cmath>
#include <unordered_set>

#include "jsonschema/witness/search.h"

namespace tenet::jsonschema {
namespace {

using json::Value;
using Values = std::vector<const Value*>;

// Some validators assert `format`, so a value should be one that they too allow.
constexpr auto format_samples = std::to_array<std::pair<std::string_view, const char*>>({
    {"date-time", "2020-01-31T12:00:00Z"},
    {"date", "2020-01-31"},
    {"time", "12:00:00Z"},
    {"duration", "PT1H"},
    {"email", "user@example.com"},
    {"hostname", "example.com"},
    {"ipv4", "192.0.2.1"},
    {"ipv6", "2001:db8::1"},
    {"uri", "https://example.com/"},
    {"uuid", "123e4567-e89b-42d3-a456-426614174000"},
});

// The values of that kind that the schemas list, or give as examples or defaults.
Values mentioned(Search& search, JsonKind kind, const Nodes& schemas) {
  Values values;
  const auto add = [&](const Value& value) {
    if (value.kind() == kind) values.push_back(&value);
  };
  for (const Node* schema : schemas) {
    if (schema->source->if_array()) std::ranges::for_each(*schema->source->if_array(), add);
    if (!search.budget.spend(schema->key_count())) break;
    for (const char* keyword : {"examples", "enum", "const", "default"}) {
      const Value* given = schema->source->find(keyword);
      if (given != nullptr) add(*given);
      if (given != nullptr && given->if_array() && search.budget.spend(given->if_array()->size())) {
        std::ranges::for_each(*given->if_array(), add);
      }
    }
  }
  return values;
}

class Numbers {
 public:
  Numbers(Search& search, const Nodes& schemas, const Accept& accept)
      : search_(search), accept_(accept), given_(mentioned(search, JsonKind::number, schemas)) {
    for (const Value* value : given_) mark(value->if_number()->text);
    for (const Node* schema : schemas) {
      const NumberRules& rules = rules_in(schema->numbers);
      for (const auto* limit :
           {&rules.minimum, &rules.maximum, &rules.exclusive_minimum, &rules.exclusive_maximum}) {
        if (*limit) mark((*limit)->text);
      }
      if (rules.multiple_of) divisors_.push_back(rules.multiple_of->nearest);
    }
    std::ranges::sort(marks_);
    marks_.erase(std::unique(marks_.begin(), marks_.end()), marks_.end());
  }

  bool any() {
    const auto as_written = [&](std::string_view text) {
      return accept_(json::Number{std::string(text)});
    };
    return offer({1}) || std::ranges::any_of(texts_, as_written) || any_whole() || any_multiple() ||
           any_fraction();
  }

 private:
  // Candidates are worked out in doubles, and printed with this many digits.
  static constexpr size_t exact_digits = 15;

  void mark(std::string_view text) {
    texts_.push_back(text);
    marks_.push_back(Numeric(text).nearest);
    if (text.size() > exact_digits / 2 || text.find_first_of("eE") != std::string_view::npos) {
      search_.doubt();
    }
  }

  bool offer(std::initializer_list<double> numbers) {
    return std::ranges::any_of(numbers, [&](double number) {
      if (!std::isfinite(number)) return false;
      const bool is_whole = number == std::floor(number) && std::abs(number) < 1e30;
      return accept_(json::Number{is_whole ? fmt::format("{:.0f}", number + 0.0)
                                           : fmt::format("{:.{}g}", number, exact_digits)});
    });
  }

  bool any_whole() {
    return std::ranges::any_of(marks_, [&](double mark) {
      const double below = std::floor(mark);
      // Past 2^53, the next double is more than one away.
      return offer({below, std::max(below + 1, std::nextafter(mark, HUGE_VAL)),
                    std::min(below - 1, std::nextafter(mark, -HUGE_VAL))});
    });
  }

  bool any_multiple() {
    if (divisors_.empty()) return false;
    search_.doubt();
    const auto near = [&](double mark, double step) {
      const double below = std::floor(mark / step);
      return offer({(below + 1) * step, below * step, (below - 1) * step, (below + 2) * step,
                    (below + 3) * step, (below - 2) * step});
    };
    const auto anywhere = [&](double step) {
      return near(0, step) ||
             std::ranges::any_of(marks_, [&](double mark) { return near(mark, step); });
    };
    return std::ranges::any_of(divisors_, anywhere) || anywhere(1) ||
           std::ranges::any_of(divisors_, [&](double a) {
             return anywhere(a / 2) ||
                    std::ranges::any_of(divisors_, [&](double b) { return anywhere(a * b); });
           });
  }

  // Of two numbers less than one apart, one is a fraction.
  bool any_fraction() {
    if (offer({1.5}) || (!marks_.empty() && offer({std::floor(marks_.front()) - 0.5}))) return true;
    for (size_t i = 0; i < marks_.size(); ++i) {
      const double gap = i + 1 < marks_.size() ? std::min(marks_[i + 1] - marks_[i], 1.0) : 1;
      if (offer({marks_[i] + gap / 2, marks_[i] + gap / 4})) return true;
    }
    return false;
  }

  Search& search_;
  const Accept& accept_;
  Values given_;
  std::vector<std::string_view> texts_;
  std::vector<double> marks_;
  std::vector<double> divisors_;
};

class Strings {
 public:
  Strings(Search& search, const Nodes& schemas, const Accept& accept)
      : search_(search), accept_(accept), given_(mentioned(search, JsonKind::string, schemas)) {
    for (const Value* value : given_) taken_.insert(*value->if_string());
    for (const Node* schema : schemas) {
      const StringRules& rules = rules_in(schema->strings);
      if (rules.length.min) add_length(*rules.length.min);
      if (rules.length.max) add_length(*rules.length.max + 1);
      if (rules.pattern) patterns_.push_back(rules.pattern);
      const Value* format = schema->source->find("format");
      for (const auto& [name, sample] : format_samples) {
        if (format && format->if_string() && *format->if_string() == name) {
          samples_.push_back(sample);
        }
      }
    }
  }

  bool any() {
    const auto offer = [&](const char* text) { return accept_(Value(text)); };
    if (std::ranges::any_of(samples_, offer) ||
        std::ranges::any_of(given_, [&](const Value* value) { return accept_(*value); }) ||
        offer("text") ||
        std::ranges::any_of(lengths_, [&](size_t n) { return any_of_length(n); })) {
      return true;
    }
    if (patterns_.empty()) return false;
    search_.doubt();
    return any_example(false) ||
           std::ranges::any_of(std::array{"0", "A", "-", " ", "a\nb"}, offer) || any_example(true);
  }

 private:
  void add_length(uint64_t length) {
    constexpr size_t longest = 4100;
    if (length > longest) return search_.doubt();
    lengths_.insert(length);
  }

  // One that no schema lists.
  bool any_of_length(size_t length) {
    for (char letter = 'a'; letter <= 'z'; ++letter) {
      std::string text(length, letter);
      if (length == 0 || !taken_.contains(text)) return accept_(std::move(text));
    }
    search_.doubt();
    return false;
  }

  // Also cut or drawn out to each length that matters, and with a stranger at either end.
  bool any_like(const std::string& example) {
    return accept_(example) ||
           std::ranges::any_of(
               lengths_,
               [&](size_t length) {
                 std::string text = example;
                 text.resize(length, example.back());
                 return accept_(std::move(text)) ||
                        (length > example.size() &&
                         accept_(std::string(length - example.size(), example.front()) + example));
               }) ||
           accept_(example + "-") || accept_("-" + example);
  }

  bool any_example(bool all) {
    return std::ranges::any_of(patterns_, [&](const Pattern* pattern) {
      return std::ranges::any_of(search_.examples_of(*pattern, all),
                                 [&](const std::string& example) { return any_like(example); });
    });
  }

  Search& search_;
  const Accept& accept_;
  Values given_;
  std::unordered_set<std::string_view> taken_;
  std::vector<const char*> samples_;
  std::set<size_t> lengths_{0, 1};
  std::vector<const Pattern*> patterns_;
};

}  // namespace

bool any_scalar(Search& search, JsonKind kind, const Nodes& schemas, const Accept& accept) {
  switch (kind) {
    case JsonKind::boolean: return accept(Value(true)) || accept(Value(false));
    case JsonKind::number: return Numbers(search, schemas, accept).any();
    case JsonKind::string: return Strings(search, schemas, accept).any();
    default: return accept(Value());
  }
}

}  // namespace tenet::jsonschema
