"""Overrides that make the usual scene hot or wet, or put it in a fluid."""

HEAT = ["materials.sand.conductivity=2000", "materials.sand.heat_capacity=100", "materials.steel.conductivity=2000"]
HOT = [*HEAT, "particles.grains.temperature=300", "walls.floor.temperature=500"]
WET = ["materials.sand.surface_tension=0.07", "materials.sand.liquid_content=0.05"]
PLASTIC = ["contact.model=plastic", "materials.sand.plasticity=0.5", "dt=2e-6"]
WIND = ["fluid={density: 100, viscosity: 0.001, file: wind.csv}"]
WIND_CSV = "x,y,z,vx,vy,vz\n0,0,0,1,0,0\n0,0,0.01,2,0,0\n"
