# Two Hertz materials of mixed sizes fall on pegs, a block and a ramp, inside a box.
domain: {min: [-0.005, -0.005, -0.005], max: [0.02, 0.02, 0.04]}
gravity: [5, -3, -60]
dt: 2e-5
seed: 11
materials:
  sand: {density: 2500, young: 4e6, poisson: 0.3, restitution: 0.4, friction: 0.5}
  bead: {density: 1200, young: 2e6, poisson: 0.4, restitution: 0.7, friction: 0.2, tangential_damping: 1}
  steel: {young: rigid, restitution: 0.6, friction: 0.3}
pairs:
  - {between: [sand, steel], friction: 0.7, tangential_damping: 0.5}
walls:
  - {name: tank, material: steel, box: {min: [0, 0, 0], max: [0.014, 0.014, 0.03]}, torque_about: [0.007, 0.007, 0]}
  - {name: block, material: bead, box: {min: [0.009, 0.009, -0.001], max: [0.012, 0.012, 0.004]}}
  - {name: ramp, material: sand, plane: {point: [0.004, 0, 0], normal: [1, 0.2, 1]}}
particles:
  - {material: sand, frozen: true, radius: 0.0012, positions: [[0.005, 0.005, 0.004], [0.006, 0.006, 0.004], [0.01, 0.003, 0.002]]}
  - {material: sand, count: 90, radius: {uniform: [0.0007, 0.0014]}, velocity: [0, 0, -0.3], random_velocity: 0.2, fill: {box: {min: [0, 0, 0], max: [0.014, 0.014, 0.02]}}}
  - {material: bead, count: 160, radius: {uniform: [0.0005, 0.0008]}, spin: [50, 0, -80], random_velocity: 0.2, fill: {box: {min: [0, 0, 0], max: [0.014, 0.014, 0.02]}}}
