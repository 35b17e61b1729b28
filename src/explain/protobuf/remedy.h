// What to change in the newer Protobuf schema so that one finding goes away.
#pragma once

#include "explain/protobuf/restorer.h"

namespace tenet::protobuf::advice {

struct Sides;

struct Remedy {
  std::string sentence;
  std::function<void(Restorer&)> edit;  // Empty if no edit is mechanical.
};

class Adviser {
 public:
  Adviser(const Clash& clash, Budget& budget) : clash_(clash), budget_(budget) {}

  // Its edit is valid for as long as the clash.
  Remedy remedy(const Finding& finding);

 private:
  Remedy for_missing_message(const Type& type);
  Remedy for_members(const Finding& finding, const Sides& sides);
  std::optional<Remedy> for_moved_numbers(const Sides& sides);
  Remedy for_other_type(const Finding& finding, const Sides& sides);
  std::optional<int32_t> free_number(const Sides& sides);

  const Clash& clash_;
  Budget& budget_;
  std::map<const Message*, int64_t> last_numbers_;  // Of those that remedies have handed out.
  std::unordered_set<const Message*> renumbered_;
};

}  // namespace tenet::protobuf::advice
