/* Conduction through contacts, after Batchelor and O'Brien. A temperature of 0 marks a wall or a frozen
 * particle that has none, and insulates. */
#ifndef PT_PHYSICS_CONDUCTION_H
#define PT_PHYSICS_CONDUCTION_H

#include "kernels/physics/law.h"

#define PT_COLDEST 1e-3 /* K */
#define PT_HOTTEST 1e6

/* In W/K. */
PT_SHARED float pt_conductance(pt_law law, pt_model_force contact) {
    return law.conductivity * contact.contact_radius;
}

/* Into this body, in W, and exactly the opposite of what the other gets. */
PT_SHARED float pt_heat_flow(float conductance, float own, float other) {
    return conductance * (other > 0.0F ? other - own : 0.0F);
}

/* A step's change can be far below single precision. */
PT_SHARED double pt_warmed(double temperature, float flow, float inverse_mass, double heat_capacity,
                           double dt) {
    return temperature + (double)flow * (double)inverse_mass * (dt / heat_capacity);
}

#endif
