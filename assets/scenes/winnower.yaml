# A cross wind blows the chaff out of a falling stream of wheat, and into a second bin.
# Run it with --time 2.5. The air acts on the grains, and does not feel them or the walls.
domain: {min: [-0.06, -0.04, -0.01], max: [0.34, 0.04, 0.33]}
fluid: {density: 1.2, viscosity: 1.8e-5, velocity: [2.5, 0, 0]} # air

materials:
  # Both are far softer than the real thing. A flake of chaff is a light sphere that falls as slowly, at about 2 m/s.
  wheat: {density: 1300, young: 3e6, poisson: 0.3, restitution: 0.3, friction: 0.5, rolling_friction: 0.1}
  chaff: {density: 50, young: 2e5, poisson: 0.3, restitution: 0.1, friction: 0.6, rolling_friction: 0.3}
  wood: {young: rigid, restitution: 0.2, friction: 0.5}

walls:
  - {name: case, material: wood, box: {min: [-0.05, -0.03, 0], max: [0.33, 0.03, 0.32]}}
  - {name: divider, material: wood, box: {min: [0.05, -0.03, 0], max: [0.054, 0.03, 0.09]}}

emitters:
  - &feed
    name: kernels
    material: wheat
    diameter: {uniform: [0.0036, 0.0044]}
    mass_rate: 0.06 # kg/s
    until: 2
    velocity: [0, 0, -0.3]
    region: {box: {min: [-0.035, -0.028, 0.28], max: [-0.005, 0.028, 0.31]}}
  - {<<: *feed, name: husks, material: chaff, diameter: {uniform: [0.003, 0.005]}, mass_rate: 0.002}

probes:
  - {name: near_wheat, material: wheat, region: &near {box: {min: [-0.05, -0.03, 0], max: [0.052, 0.03, 0.09]}}}
  - {name: near_chaff, material: chaff, region: *near}
  - {name: far_wheat, material: wheat, region: &far {box: {min: [0.052, -0.03, 0], max: [0.33, 0.03, 0.32]}}}
  - {name: far_chaff, material: chaff, region: *far}

results:
  - {name: wheat kept, last: near_wheat_mass, over: kernels_mass, factor: 100, from: 2.4, unit: "%"}
  - {name: chaff removed, last: far_chaff_mass, over: husks_mass, factor: 100, from: 2.4, unit: "%"}

view: {target: [0.14, 0, 0.155], distance: 0.72, azimuth: -82, elevation: 8, color: material}
