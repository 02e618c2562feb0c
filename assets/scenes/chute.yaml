# A belt throws ore into a transfer chute, and wears its liner.
# maps/liner.csv shows where. In stats.csv, belt_power settles at the feed rate times the belt's speed squared.
domain: {min: [-0.45, -0.1, -0.27], max: [0.15, 0.1, 0.12]}

materials:
  ore: {density: 3000, young: 5e6, poisson: 0.3, restitution: 0.2, friction: 0.6, rolling_friction: 0.3}
  rubber: {young: rigid, restitution: 0.1, friction: 0.9, rolling_friction: 0.6}
  steel: {young: rigid, restitution: 0.2, friction: 0.3, rolling_friction: 0.3, wear: 1e-12} # in 1/Pa

walls:
  - name: belt
    material: rubber
    mesh: {file: builtin:belt.obj, scale: 0.001}
    motion: {conveyor: {velocity: [1, 0, 0]}}
  - name: liner
    material: steel
    mesh: {file: builtin:chute.obj, scale: 0.001}
    map: {cell: 0.008}

emitters:
  - name: feed
    material: ore
    diameter: {uniform: [0.004, 0.006]}
    mass_rate: 0.6 # kg/s
    until: 10
    velocity: [0, 0, -0.5]
    region: {box: {min: [-0.37, -0.025, 0.025], max: [-0.29, 0.025, 0.065]}}

sinks:
  - {name: outlet, region: {box: {min: [-0.45, -0.1, -0.27], max: [0.15, 0.1, -0.24]}}}

view: {target: [-0.03, 0, -0.08], distance: 0.8, azimuth: -38, elevation: 14, range: [0, 2]}
