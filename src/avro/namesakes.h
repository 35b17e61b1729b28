#pragma once

#include "avro/schema.h"
#include "format/source.h"

namespace tenet::avro {

// `X` and `ns.X` are both printed as "X" inside `ns`, and a parser takes whichever is defined by
// then. Fails if the printed schema would so mean another one. With no `imports`, it is printed
// with the types of its references written out.
Status check_namesakes(const Schema& schema, std::span<const Import> imports, const Limits& limits);

}  // namespace tenet::avro
