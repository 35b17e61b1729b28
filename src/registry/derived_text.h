// Facts about one schema that take parsing it. Results live as long as the Facts.
#pragma once

#include "registry/facts.h"

namespace tenet::registry {

Result<const std::string*> formatted_text(Facts& facts, const Linked& schema,
                                          std::string_view format);

Result<const std::vector<EntityTags>*> inline_tags(Facts& facts, const Linked& schema);

Result<const std::string*> retagged_text(Facts& facts, const Linked& schema, const TagEdits& edits);

}  // namespace tenet::registry
