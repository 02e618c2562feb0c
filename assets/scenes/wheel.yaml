# A driven wheel sinks into sand, and pulls a load along.
# Run it with --time 1.6. The tips of its grousers move at 182 mm/s, and what its speed lacks of that is slip.
# The sand settles to about z = -0.05, so wheel_z is 0 when the rim just touches it.
domain: {min: [0, -0.04, -0.12], max: [0.32, 0.04, 0.14], periodic: [x, y]} # an endless track

materials:
  sand: {density: 2500, young: 5e6, poisson: 0.3, restitution: 0.3, friction: 0.5, rolling_friction: 0.2}
  steel: {young: rigid, restitution: 0.3, friction: 0.5}

walls:
  - {name: floor, material: steel, plane: {point: [0, 0, -0.11], normal: [0, 0, 1]}}
  - name: wheel
    material: steel
    mesh: {file: builtin:wheel.obj, scale: 0.001, translate: [0.07, 0, 0]}
    motion: {rotate: {point: [0.07, 0, 0], axis: [0, 1, 0], rpm: 30}, from: 0.4}
    body:
      mass: 1.5
      free: [x, z]
      force: [[0.4, [0, 0, 0]], [0.6, [-1.5, 0, 0]]] # the drawbar load rises to a tenth of the weight
      start: {z: 0.07}
      damping: {z: 60} # lowers it gently
      limits: {z: [-0.038, 0.07]} # keep it off the floor

particles:
  - name: bed
    material: sand
    count: 7300
    diameter: {uniform: [0.005, 0.007]}
    fill: {box: {min: [0, -0.04, -0.11], max: [0.32, 0.04, 0.01]}}

results:
  - {name: sinkage, mean: wheel_z, factor: -1000, from: 0.8, unit: mm,
     unless: wheel_z < -0.0379, reason: the wheel has sunk to its limit}
  - {name: speed, mean: wheel_vx, factor: 1000, from: 0.8, unit: mm/s,
     unless: wheel_z < -0.0379, reason: the wheel has sunk to its limit}

view: {target: [0.16, 0, -0.035], distance: 0.46, azimuth: -104, elevation: 20, range: [0, 0.1]}
