# Linear grains slide over a rough floor and a step that straddles a periodic face.
domain: {min: [-0.01, 0, -0.002], max: [0.03, 0.009, 0.03], periodic: [x, y]}
gravity: [30, 0, -60]
dt: 2e-5
seed: 12
contact: {model: linear}
materials:
  sand: {density: 2500, stiffness: 100, damping_rate: 2000, tangential_damping_rate: 500, friction: 0.5}
walls:
  - {name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}
  - {name: step, box: {min: [0.027, 0.002, -0.001], max: [0.033, 0.006, 0.003]}}
particles:
  - {frozen: true, count: 30, radius: 0.0008, fill: {box: {min: [-0.005, 0, 0], max: [0.025, 0.009, 0.0018]}}}
  - {count: 240, radius: {uniform: [0.0008, 0.001]}, velocity: [0.5, 0.1, -0.2], random_velocity: 0.1, fill: {box: {min: [-0.01, 0, 0], max: [0.03, 0.004, 0.011]}}}
