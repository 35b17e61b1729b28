#include "base/thread_role.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

namespace tenet {

// These are only hints, so a refusal is ignored.
void set_thread_role(const char* name, Urgency urgency) {
  pthread_setname_np(pthread_self(), name);
  if (urgency == Urgency::prompt) return;
  const sched_param no_priority{};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority);
  if (urgency == Urgency::patient) return;
  // On Linux, niceness belongs to the thread.
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, gettid()) + 10);
}

}  // namespace tenet
