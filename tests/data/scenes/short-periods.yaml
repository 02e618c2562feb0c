# Periods of two and of under three diameters, where a grain is near more than one image of its neighbour.
domain: {min: [0, -0.001, -0.001], max: [0.004, 0.0046, 0.08], periodic: [x, y]}
gravity: [10, 5, -100]
dt: 2e-5
seed: 13
contact: {clamp: true}
materials:
  sand: {density: 2500, young: 1e7, poisson: 0.3, restitution: 0.3, friction: 0.5}
walls:
  - {name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}
particles:
  - {count: 30, radius: 0.001, random_velocity: 0.3, fill: {box: {min: [0, -0.001, 0], max: [0.004, 0.0046, 0.05]}}}
  - {count: 90, radius: {uniform: [0.0006, 0.0009]}, random_velocity: 0.3, fill: {box: {min: [0, -0.001, 0], max: [0.004, 0.0046, 0.05]}}}
