// Writes one record with libprotobuf, reads it with the other schema, and says what went wrong.
#pragma once

#include <unordered_map>

#include <google/protobuf/dynamic_message.h>

#include "explain/protobuf/records.h"
#include "explain/report.h"

namespace tenet::protobuf::advice {

// A message or a field, as each schema has it.
template <class Declaration>
struct Both {
  const Declaration* reader = nullptr;
  const Declaration* writer = nullptr;

  auto operator<=>(const Both&) const = default;
};

// The fields that lead from a record to a message inside it.
struct Route {
  Both<gp::Descriptor> root;
  std::vector<Both<FieldType>> fields;
};

// What to try in that message. The record is judged by the first field.
struct Probe {
  enum class Kind {
    set,      // If the reader lacks the field, that counts as a loss.
    omitted,  // The writer may lack the field.
    rivals,   // Sets `other` too.
  };

  Kind kind;
  Both<FieldType> field;
  Both<FieldType> other;
};

class Trials {
 public:
  enum class Verdict { breaks, survives, untested };

  // The descriptors must outlive this.
  Trials(std::string_view reader_side, Budget& budget)
      : reader_side_(reader_side), budget_(budget) {}

  // Each gives the problem its example and outcome if the record breaks.
  Verdict run(const Route& route, const Probe& probe, explain::Problem& problem);
  Verdict run_without_reader(const gp::Descriptor& type, explain::Problem& problem);

 private:
  struct Written;

  std::unique_ptr<gp::Message> make(const gp::Descriptor& type);
  std::optional<Written> write(gp::Message& draft);
  [[nodiscard]] std::optional<std::string> judge(const gp::Message& written,
                                                 const gp::Message& read, const Probe& probe,
                                                 const std::string& path) const;

  std::string_view reader_side_;
  Budget& budget_;
  gp::DynamicMessageFactory factory_;
  std::unordered_map<const gp::Descriptor*, const gp::Message*> prototypes_;
};

}  // namespace tenet::protobuf::advice
