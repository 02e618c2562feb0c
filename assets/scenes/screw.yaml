# A screw pushes pellets along a trough.
# Once the flow is steady, the mean age in sinks/outlet.csv is the mass in stats.csv over the feed rate,
# and screw_power is what the drive must give.
domain: {min: [-0.02, -0.07, -0.08], max: [0.32, 0.07, 0.1]}

materials:
  pellet: {density: 1200, young: 2e6, poisson: 0.3, restitution: 0.3, friction: 0.5, rolling_friction: 0.1}
  steel: {young: rigid, restitution: 0.3, friction: 0.2, rolling_friction: 0.1}

walls:
  - {name: trough, material: steel, mesh: {file: builtin:trough.obj, scale: 0.001}}
  - name: screw # it sweeps the trough, so no pellets lie still under it
    material: steel
    mesh: {file: builtin:screw.obj, scale: 0.001}
    motion: {rotate: {point: [0, 0, 0], axis: [-1, 0, 0], rpm: 120}}

emitters:
  - name: feed
    material: pellet
    diameter: {uniform: [0.0045, 0.0055]}
    mass_rate: 0.09 # kg/s
    until: 12
    velocity: [0, 0, -0.3]
    region: {box: {min: [0.01, -0.025, 0.04], max: [0.06, 0.025, 0.07]}}

sinks:
  - {name: outlet, log: true, region: {box: {min: [-0.02, -0.07, -0.08], max: [0.32, 0.07, -0.06]}}}

view: {target: [0.135, 0, 0], distance: 0.43, azimuth: -66, elevation: 24, color: age, range: [0, 2.5]}
