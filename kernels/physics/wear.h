/* Archard's sum: the normal load times the length slid. */
#ifndef PT_PHYSICS_WEAR_H
#define PT_PHYSICS_WEAR_H

#include "kernels/physics/contact.h"

/* Of one step. The sliding lies between this load and the last, so it takes their mean: an impact lasts few
 * steps, and with today's load alone its wear would be far out. */
PT_SHARED float pt_sliding_work(pt_loading loading, pt_law law, pt_kinematics at, pt_model_force force,
                                float elapsed) {
    const float earlier = fmaf(at.normal_speed, elapsed, at.overlap);
    const float drop = pt_elastic_force(loading, law, at.radius, earlier) -
                       pt_elastic_force(loading, law, at.radius, at.overlap);
    const float pushing = force.normal < 0.0F && law.adhesion == 0.0F ? -force.load : force.load;
    return force.load > 0.0F ? fabsf(fmaf(0.5F, drop, pushing)) * pt_length(force.slid) : 0.0F;
}

#endif
