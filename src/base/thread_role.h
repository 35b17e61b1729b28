#pragma once

namespace tenet {

enum class Urgency {
  prompt,      // Takes a core as soon as it has work.
  patient,     // Lets the thread that woke it finish first, so its work comes in larger batches.
  background,  // Patient, and gets a small share of a core that others want.
};

// Names the calling thread, for `top` and profilers, and tells the scheduler how to treat it.
void set_thread_role(const char* name, Urgency urgency);

}  // namespace tenet
