# Two linear materials pour off a table and out of the domain, many of them while they touch others.
domain: {min: [-0.008, -0.008, -0.002], max: [0.008, 0.008, 0.03]}
gravity: [0, 0, -60]
dt: 2e-5
seed: 15
contact: {model: linear, clamp: true}
materials:
  sand: {density: 2500, stiffness: 150, restitution: 0.3, friction: 0.6}
  bead: {density: 1500, stiffness: 60, tangential_stiffness: 40, restitution: 0.6, friction: 0.3}
walls:
  - {name: table, material: sand, box: {min: [-0.006, -0.009, -0.003], max: [0.009, 0.006, 0]}}
particles:
  - {material: sand, count: 150, radius: {uniform: [0.0008, 0.0012]}, velocity: [0, 0, -0.2], random_velocity: 0.1, fill: {box: {min: [-0.008, -0.008, 0], max: [0.008, 0.008, 0.018]}}}
  - {material: bead, count: 150, radius: 0.0007, random_velocity: 0.1, fill: {box: {min: [-0.008, -0.008, 0], max: [0.008, 0.008, 0.018]}}}
