# Damp sand is poured, and its bridges of water hold a steeper heap than dry sand makes.
# Run it with --time 3. To see it dry: --set materials.sand.liquid_content=0
domain: {min: [-0.13, -0.13, -0.01], max: [0.13, 0.13, 0.11]}

materials:
  sand: # far softer than real sand, which allows a longer time step
    {density: 2650, young: 1e6, poisson: 0.3, restitution: 0.3, friction: 0.5, rolling_friction: 0.1,
     surface_tension: 0.072, contact_angle: 20, viscosity: 0.001, # water
     liquid_content: 0.05} # its volume over the sand's. A bridge can lift about two of these grains.
  sandpaper: {young: rigid, restitution: 0.3, friction: 1, rolling_friction: 0.5}

walls:
  - {name: tray, material: sandpaper, box: {min: [-0.12, -0.12, 0], max: [0.12, 0.12, 0.1]}}

emitters:
  - name: spout
    material: sand
    diameter: {uniform: [0.0026, 0.0034]}
    mass_rate: 0.06 # kg/s
    until: 2.5
    velocity: [0, 0, -0.3]
    region: {cylinder: {from: [0, 0, 0.06], to: [0, 0, 0.075], radius: 0.014}}

probes:
  - {name: pile, slope: heap}

results:
  - {name: angle of repose, last: pile_slope, from: 2.9, unit: degrees}

view: {target: [0, 0, 0.02], distance: 0.19, elevation: 12, color: age, range: [0.5, 3]}
