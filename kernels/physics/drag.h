/* Drag, after Schiller and Naumann, and buoyancy. The fluid does not feel the particles. */
#ifndef PT_PHYSICS_DRAG_H
#define PT_PHYSICS_DRAG_H

#include "kernels/physics/flow.h"

#define PT_NEWTON_DRAG 0.44F
#define PT_NEWTON_REYNOLDS 1000.0F

typedef struct pt_fluid {
    float density, viscosity;
    float per_kinematic_viscosity;
    pt_vec3 velocity; /* unless there is a flow on a grid */
    pt_flow flow;
} pt_fluid;

/* The drag over the speed through the fluid, in N s/m. */
PT_SHARED float pt_drag_damping(const pt_fluid *fluid, float radius, float speed) {
    const float reynolds = 2.0F * radius * speed * fluid->per_kinematic_viscosity;
    const float below = fmaf(0.15F, pt_power(reynolds + 1e-20F, 0.687F), 1.0F);
    const float over_stokes = reynolds < PT_NEWTON_REYNOLDS ? below : PT_NEWTON_DRAG / 24.0F * reynolds;
    return (float)(6.0 * PT_PI) * fluid->viscosity * radius * over_stokes;
}

PT_SHARED pt_vec3 pt_fluid_force(const pt_fluid *fluid, pt_vec3 flow, pt_vec3 velocity, float radius,
                                 pt_vec3 gravity) {
    const pt_vec3 wind = pt_sub(flow, velocity);
    const float squared = pt_dot(wind, wind);
    const float displaced = (float)(4.0 / 3.0 * PT_PI) * fluid->density * radius * (radius * radius);
    return pt_scale_add(wind, pt_drag_damping(fluid, radius, squared * pt_inverse_root(squared)),
                        pt_scale(gravity, -displaced));
}

#endif
