// Works out each probe's mean speed on an AMD GPU, in exact integers with Boost's units.
#include <boost/units/quantity.hpp>
#include <boost/units/systems/si/length.hpp>
#include <boost/units/systems/si/time.hpp>
#include <boost/units/systems/si/velocity.hpp>

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))

namespace probe {

namespace si = boost::units::si;
template <typename Unit> using Exact = boost::units::quantity<Unit, __int128>;

struct Leg {
  Exact<si::length> distance;
  Exact<si::time> duration;
};

__device__ inline Exact<si::velocity> meanSpeed(const Leg *legs, unsigned count) {
  Leg whole = legs[0];
  for (unsigned i = 1; i < count; ++i) {
    whole.distance += legs[i].distance;
    whole.duration += legs[i].duration;
  }
  return whole.distance / whole.duration;
}

__global__ void speeds(const Leg *legs, unsigned legsEach, unsigned probes, long *out) {
  for (unsigned p = __builtin_amdgcn_workitem_id_x(); p < probes; p += 64)
    out[p] = static_cast<long>(meanSpeed(legs + p * legsEach, legsEach).value());
}

} // namespace probe
