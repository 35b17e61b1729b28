// Shared ownership in one pointer, for objects that exist by the million.
#pragma once

#include <utility>

#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>

namespace tenet {

template <class T>
using Counted = boost::intrusive_ref_counter<T>;

template <class T>
using Ref = boost::intrusive_ptr<const T>;

template <class T, class... Args>
Ref<T> make_ref(Args&&... args) {
  return Ref<T>(new T(std::forward<Args>(args)...));
}

}  // namespace tenet
