// An object of a C library, with the function that frees it: Owned<X509, X509_free>
#pragma once

#include <memory>

namespace tenet {

template <auto free_it>
struct FreedBy {
  void operator()(auto* object) const { free_it(object); }
};

template <class T, auto free_it>
using Owned = std::unique_ptr<T, FreedBy<free_it>>;

}  // namespace tenet
