# A cylinder of sand is lifted, and leaves a heap at its angle of repose.
# Run it with --time 2, and calibrate the sand's friction and rolling_friction to your material's angle and bulk density.
domain: {min: [-0.21, -0.21, -0.01], max: [0.21, 0.21, 0.26]}

materials:
  sand: {density: 2500, young: 3e6, poisson: 0.3, restitution: 0.3, friction: 0.5, rolling_friction: 0.3}
  sandpaper: {young: rigid, restitution: 0.3, friction: 1}
  glass: {young: rigid, restitution: 0.3, friction: 0.1}

# These do not follow the sand. The floor holds the lowest grains, so that the heap yields within itself.
pairs:
  - {between: [sand, sandpaper], friction: 1, rolling_friction: 0.5}
  - {between: [sand, glass], friction: 0.1, rolling_friction: 0.01}

walls:
  - {name: floor, material: sandpaper, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}
  - {name: rim, material: glass, cylinder: {from: [0, 0, 0], to: [0, 0, 0.02], radius: 0.2}}
  - name: tube
    material: glass
    cylinder: {from: [0, 0, 0], to: [0, 0, 0.17], radius: 0.05}
    motion: {translate: {velocity: [0, 0, 0.05]}, from: 0.3}

particles:
  - name: sample
    material: sand
    count: 5000
    diameter: {uniform: [0.0044, 0.0056]}
    fill: {cylinder: {from: [0, 0, 0], to: [0, 0, 0.17], radius: 0.05}}

probes:
  - {name: pile, slope: heap}
  - {name: cup, region: {cylinder: {from: [0, 0, 0], to: [0, 0, 0.06], radius: 0.05}}}

results:
  - {name: angle of repose, last: pile_slope, from: 1.8, unit: degrees,
     unless: tube_mean_fz < -0.05, reason: the tube still holds sand; run for longer}
  # As poured: the mass in the foot of the tube, which holds 1/2122 m3, once settled and before it runs out.
  - {name: bulk density, peak: cup_mass, factor: 2122, from: 0.3, every: 0.05, unit: kg/m3}

view: {target: [0, 0, 0.05], distance: 0.42, elevation: 14, color: layer}
