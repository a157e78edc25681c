// Steps bodies through a field of masses until they hit one or escape: doubles,
// division, square roots, a call, and loops that lanes leave at their own time.
#include "common.inc"

static __attribute__((noinline)) double3 pull(double3 from, double4 mass) {
  const double3 d = mass.xyz - from;
  const double square = d.x * d.x + d.y * d.y + d.z * d.z;
  return d * (mass.w / (square * __builtin_sqrt(square)));
}

KERNEL orbit(global double4 *bodies, constant double4 *masses, uint count,
             double step) {
  double3 place = bodies[2 * ITEM].xyz, speed = bodies[2 * ITEM + 1].xyz;
  uint age = 0;
  for (; age < 1000 && __builtin_fabs(place.x) < 1e6; ++age) {
    for (uint i = 0; i < count; ++i) {
      const double3 force = pull(place, masses[i]);
      if (__builtin_fabs(force.x) + __builtin_fabs(force.y) > 1e9)
        goto done;
      speed += force * step;
    }
    place += speed * step;
  }
done:
  bodies[2 * ITEM] = (double4)(place, age);
}
